/**
 * All contact with the private members of `@livekit/agents`.
 *
 * The framework is left in its plain VAD mode, and the few methods that decide are muted for as long
 * as the engine steers. To hand a call back, it is enough to stop steering.
 */
import { Call } from './call.js';
import type { Agent, RealtimeSession, Session, Span, Speech } from './framework.js';
import type { Endpoint } from './gateway.js';
import { type Untyped, watch, wrap } from './hooks.js';
import { dependency, load, read } from './installed.js';
import type { Options } from './settings.js';
import { untilAborted } from './streams.js';

const RELEASE = '1.9.';
const MEMBERS = {
  'voice/agent_session': 'activity logger _recordedEvents _userSpeakingSpan',
  'voice/speech_handle': '_agentTurnContext _allowInterruptions _cancel',
  'voice/agent_activity': `
    _currentSpeech _userTurnCompletedTask activeAgentStateLease audioRecognition clearUserTurn
    interruptByAudioActivity interruptionDetector isInterruptionDetectionEnabled onEndOfSpeech
    onEndOfTurn onFinalTranscript onInterimTranscript onInterruptionMetricsCollected
    onStartOfSpeech onVADInferenceDone pauseEnabled realtimeLLMSession reconcilePlayoutPause
    resolveInterruptionDetector restoreInterruptionByAudioActivity shouldDiscardInputAudio
    turnDetectionMode updateAgentState updateOptions userSilenceEvent`,
  'voice/audio_recognition': `
    bounceEOUTask forwardInputAudioToStt inputStartedAt markTurnTranscribed onEndOfAgentSpeech
    onSTTEvent onStartOfAgentSpeech sttInputStream subscriberWriters userTurnCommitted`,
  'inference/utils': 'buildMetadataHeaders createAccessToken',
};
// The values of `SpeechEventType`, whose enum exists once in each build.
const [START_OF_SPEECH, INTERIM, FINAL, PREFLIGHT] = [0, 1, 2, 5];
const WRITTEN = { catch() {} }; // all that the framework asks of a frame's write

const hooked = new WeakSet<object>();
let checked = false;

/** The exports map hides these classes, so their source is searched for the names. */
export function checkRelease(): void {
  if (checked) return;
  const { version } = JSON.parse(read('../package.json'));
  const refuse = (lack = '') =>
    new Error(`bargein supports @livekit/agents ${RELEASE}x, not ${version}${lack}`);
  if (!version.startsWith(RELEASE)) throw refuse();
  const missing = Object.entries(MEMBERS).flatMap(([module, names]) => {
    const words = new Set(read(`${module}.js`).match(/\w+/g));
    return names.split(/\s+/).filter((name) => name && !words.has(name));
  });
  if (missing.length > 0) throw refuse(`, which lacks ${missing.join(', ')}`);
  checked = true;
}

export function watchSession(session: Untyped, options: Options): Call {
  if (!session?.sessionOptions) throw new TypeError('attach(session) takes an AgentSession');
  if (session.activity || hooked.has(session)) {
    throw new Error('call attach(session) once, before session.start()');
  }
  hooked.add(session);
  const call = new Call(session, session.logger, options);
  // An AgentTask hands back to an activity that is hooked already.
  const activities = new WeakMap<object, Activity>();
  const enter = (stock: Untyped) => {
    if (stock && !activities.has(stock)) activities.set(stock, new Activity(stock, call));
    call.enter(stock && activities.get(stock));
  };
  watch(session, 'activity', call.guard(enter));
  return call;
}

/** One agent's time on the call. */
export class Activity {
  readonly agent: Agent;
  readonly endpoint?: Endpoint;
  hearsCaller = false;
  readonly #stock: Untyped;
  readonly #call: Call;
  #noteSound?: (startedAt: number) => void;
  #delivering = false;
  #fromStt = false;

  constructor(stock: Untyped, call: Call) {
    this.#stock = stock;
    this.#call = call;
    this.agent = stock.agent;
    // The stock detector has not connected yet. It only tells where the gateway is.
    const detector = stock.interruptionDetector ?? detectorDespiteLimits(stock);
    stock.interruptionDetector = undefined;
    stock.isInterruptionDetectionEnabled = false;
    this.endpoint = detector && endpointOf(detector.options, stock.agentSession);
    this.#muteDecisions();
    this.#hookTurns();
    watch(stock, '_currentSpeech', (speech) => this.#onStep(speech));
    const hook = (recognition: Untyped) => recognition && this.#hookRecognition(recognition);
    watch(stock, 'audioRecognition', call.guard(hook));
  }

  /** Whether the framework does, and not a realtime model or the application. */
  get takesTurns(): boolean {
    const elsewhere = ['manual', 'realtime_llm'].includes(this.#stock.turnDetectionMode);
    return !elsewhere && !this.#stock.llm?.capabilities?.turnDetection;
  }

  get hasStt(): boolean {
    return this.#stock.stt !== undefined;
  }

  get hasInterims(): boolean {
    const able = this.#stock.stt?.capabilities;
    return !able || Boolean(able.streaming && able.interimResults);
  }

  get allowsInterruptions(): boolean {
    return this.#stock.allowInterruptions;
  }

  get isManual(): boolean {
    return this.#stock.turnDetectionMode === 'manual';
  }

  get hasVad(): boolean {
    return this.#stock.vad !== undefined;
  }

  get realtime(): RealtimeSession | undefined {
    return this.#stock.realtimeLLMSession;
  }

  get userSpan(): Span | undefined {
    return this.#stock.agentSession._userSpeakingSpan;
  }

  showPaused(speech: Speech): void {
    this.#showState(speech, 'listening');
    void this.#stock.audioRecognition?.onEndOfAgentSpeech(Date.now());
  }

  showSpeaking(speech: Speech): void {
    this.#showState(speech, 'speaking');
    this.#noteSound?.(Date.now());
  }

  stopWaitingForSilence(): void {
    this.#stock.userSilenceEvent.set();
  }

  report(overlap: object, metrics: object): void {
    const kept = this.#stock.agentSession._recordedEvents;
    const index = kept.length;
    this.#call.excused(() => this.#stock.agentSession.emit('overlapping_speech', overlap));
    // A recorded session keeps each event for its report, which leaves the audio out.
    if (kept[index] === overlap) kept[index] = { ...overlap, speechInput: undefined };
    this.#call.excused(() => this.#stock.onInterruptionMetricsCollected(metrics));
  }

  handBack(): void {
    this.#stock.restoreInterruptionByAudioActivity();
  }

  #showState(speech: Untyped, state: string): void {
    const lease = this.#stock.activeAgentStateLease;
    if (lease?.speechHandle === speech) {
      this.#stock.updateAgentState(lease, state, { otelContext: speech._agentTurnContext });
    }
  }

  #onStep(speech: Untyped): void {
    const call = this.#call;
    if (speech && !hooked.has(speech)) {
      hooked.add(speech);
      speech.addDoneCallback(() => call.speeches.end(speech));
      watch(speech, '_allowInterruptions', () => call.speeches.setInterruptible(speech));
      wrap(speech, '_cancel', (cancel) => {
        cancel();
        call.playback.discard(speech);
        call.speeches.end(speech);
        return speech;
      });
    }
    call.speeches.step(speech);
  }

  /** Whether the framework has no other reason to keep audio from the STT. */
  #isOnlyWarmingUp(): boolean {
    const { _currentSpeech: speech, agent, agentSession } = this.#stock;
    const isProtected = speech && !(speech.allowInterruptions || speech.interrupted);
    const discards =
      agent.turnHandling?.interruption?.discardAudioIfUninterruptible ??
      agentSession.sessionOptions.turnHandling.interruption.discardAudioIfUninterruptible;
    return !(isProtected && discards) && !this.realtime;
  }

  #muteDecisions(): void {
    const [stock, call] = [this.#stock, this.#call];
    wrap(stock, 'interruptByAudioActivity', (interrupt, options) => {
      // With no speech to stop, all it does is tell a realtime model that the caller talks.
      const speech = stock._currentSpeech;
      if (!call.steering || !speech || speech.interrupted) interrupt(options);
    });
    // Silence in the warm-up would cost the caller's words, and the engine knows echo.
    wrap(stock, 'shouldDiscardInputAudio', (discards) => {
      return discards() && !(call.steering && this.#isOnlyWarmingUp());
    });
    wrap(stock, 'pauseEnabled', (enabled) => !call.steering && enabled());
    wrap(stock, 'reconcilePlayoutPause', (resume, speech) => {
      if (!call.playback.paused) resume(speech);
    });
    for (const name of ['onInterimTranscript', 'onFinalTranscript']) {
      wrap(stock, name, (caption, ...args) => {
        if (!this.#delivering) caption(...args);
      });
    }
  }

  #hookTurns(): void {
    const [stock, call] = [this.#stock, this.#call];
    wrap(stock, 'onStartOfSpeech', (start, ev) => {
      start(ev);
      // An STT announces an onset late, often after the VAD has seen the end.
      if (this.#fromStt && this.hasVad) return;
      this.hearsCaller = true;
      call.caller.userStart(ev.speechDuration + ev.inferenceDuration);
    });
    wrap(stock, 'onVADInferenceDone', (tick, ev) => {
      tick(ev);
      const voiced = !ev.rawAccumulatedSilence;
      if (ev.speaking && call.caller.voiced !== voiced) call.caller.voice(voiced);
    });
    wrap(stock, 'onEndOfSpeech', (end, ev) => {
      this.hearsCaller = false;
      call.caller.userEnd(ev ? ev.silenceDuration + ev.inferenceDuration : 0);
      end(ev);
    });
    wrap(stock, 'onEndOfTurn', async (accept, info) => {
      if (call.caller.refusesTurn()) return false;
      const lastReply = stock._userTurnCompletedTask;
      const accepted = accept(info); // a promise, but the decision is already made
      if (stock._userTurnCompletedTask !== lastReply && !info.skipReply) call.caller.turnCommit();
      return accepted;
    });
    wrap(stock, 'clearUserTurn', (clear) => {
      call.transcripts.clear();
      clear();
    });
    wrap(stock, 'updateOptions', (update, options) => {
      update(options);
      call.refresh();
    });
  }

  #hookRecognition(recognition: Untyped): void {
    const call = this.#call;
    this.#noteSound = recognition.onStartOfAgentSpeech.bind(recognition);
    wrap(recognition, 'onStartOfAgentSpeech', (note, startedAt) => {
      const noted = note(startedAt);
      call.playback.sounding = true;
      call.speeches.playoutStart();
      return noted;
    });
    recognition.subscriberWriters.push({
      write(frame: Untyped) {
        call.caller.pushAudio(frame);
        return WRITTEN;
      },
      close() {},
    });
    // Given the signal itself, this stock loop keeps every frame of the call.
    const { forwardInputAudioToStt: forward } = recognition;
    recognition.forwardInputAudioToStt = (pipeline: object, signal: AbortSignal) => {
      const value = untilAborted(recognition.sttInputStream, signal);
      return forward.call(Object.create(recognition, { sttInputStream: { value } }), pipeline);
    };
    wrap(recognition, 'onSTTEvent', (process, ev) =>
      call.steering ? this.#onSttEvent(recognition, process, ev) : process(ev),
    );
    watch(recognition, 'bounceEOUTask', (task) => {
      if (!task) return;
      call.caller.turnPending();
      task.addDoneCallback(() => recognition.bounceEOUTask === task && call.caller.turnDecline());
    });
  }

  /** With no stock detector, `process` does all of its work before it returns its promise. */
  #onSttEvent(recognition: Untyped, process: Untyped, ev: Untyped): Promise<void> | undefined {
    const [stock, words] = [this.#stock, ev.alternatives?.[0]];
    if (!words || ![INTERIM, PREFLIGHT, FINAL].includes(ev.type)) {
      // Else the end of a dropped backchannel would count as the end of this turn.
      if (ev.type === START_OF_SPEECH && stock.turnDetectionMode === 'stt') {
        recognition.userTurnCommitted = false;
      }
      this.#fromStt = true;
      const processed = process(ev);
      this.#fromStt = false;
      return processed;
    }
    const isTimed = words.endTime > 0 && stock.stt?.capabilities.alignedTranscript;
    const line = {
      text: words.text ?? '',
      language: words.language,
      isFinal: ev.type === FINAL,
      endedAt: ev.speechEndTime ?? (isTimed && recognition.inputStartedAt + words.endTime * 1000),
    };
    if (!line.text) {
      this.#call.caller.transcript(line, () => {});
      return process(ev);
    }
    if (line.isFinal) recognition.markTurnTranscribed();
    stock[line.isFinal ? 'onFinalTranscript' : 'onInterimTranscript'](ev, undefined);
    this.#call.caller.transcript(line, () => {
      this.#delivering = true;
      process(ev).catch(this.#call.fail);
      this.#delivering = false;
    });
  }
}

/**
 * The stock choice of detector for an STT with no timestamps, which the engine does not need, and
 * for when the application stops taking the turns itself.
 */
function detectorDespiteLimits(stock: Untyped): Untyped {
  const able = stock.stt?.capabilities;
  const isLimited = able && !(able.streaming && able.alignedTranscript);
  if (!isLimited && stock.turnDetectionMode !== 'manual') return undefined;
  const stt = able && { capabilities: { streaming: true, alignedTranscript: 'word' } };
  const view = Object.create(stock, { stt: { value: stt }, turnDetection: { value: undefined } });
  return view.resolveInterruptionDetector();
}

function endpointOf({ baseUrl, apiKey, apiSecret }: Untyped, session: Session): Endpoint {
  return async () => {
    const { buildMetadataHeaders, createAccessToken } = await load('inference/utils', session);
    const token = await createAccessToken(apiKey, apiSecret);
    const headers = { ...buildMetadataHeaders(), Authorization: `Bearer ${token}` };
    return { baseUrl, headers, WebSocket: dependency('ws') };
  };
}
