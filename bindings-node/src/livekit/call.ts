/** One session: the framework's callbacks become events, and the engine's actions are carried out. */
import { type Action, BargeinError, type LogCallback } from '../index.js';
import { borrow } from './agent.js';
import { Driver } from './driver.js';
import type { AudioFrame, Logger, Session, Speech } from './framework.js';
import { Playback } from './playback.js';
import type { Activity } from './private.js';
import { Reports } from './reports.js';
import { type Options, settingsFor } from './settings.js';
import { Transcripts } from './transcripts.js';

const NO_LANGUAGE = ['', 'auto', 'multi'];

export interface Line {
  text: string;
  isFinal: boolean;
  language?: string;
  /** On the wall clock. */
  endedAt?: number;
}

export class Call {
  readonly listeners = new Set<(action: Action) => void>();
  readonly playback: Playback;
  readonly transcripts = new Transcripts();
  steering = false;
  voiced = false;
  readonly #session: Session;
  readonly #reports: Reports;
  // Both are set whenever the engine steers.
  #activity!: Activity;
  #driver!: Driver;
  #giveBack?: () => void;
  #speech?: Speech;
  #number = 0;
  #onCall = false;
  #hasEngine = false;
  #failed = false;
  #heard = false;
  #heardEver = false;
  #warmedUp = false;
  #talking = false;
  #deciding = false;
  #backchannel = false;

  constructor(
    session: Session,
    readonly logger: Logger,
    readonly options: Options,
  ) {
    this.#session = session;
    this.playback = new Playback(session);
    this.#reports = new Reports(session);
  }

  readonly log: LogCallback = ({ level, message }) => this.logger[level]({}, `bargein: ${message}`);

  // Taking the call over, and handing it back.

  guard<Args extends unknown[]>(work: (...args: Args) => void): (...args: Args) => void {
    return (...args) => {
      try {
        work(...args);
      } catch (error) {
        this.fail(error);
      }
    };
  }

  /** Runs work that matters only while the engine steers, and that must not throw. */
  #event(work: (driver: Driver) => void): void {
    if (this.steering) this.guard(work)(this.#driver);
  }

  /** Another agent takes the call or, with none, the call is over. */
  enter(activity: Activity | undefined): void {
    this.#standAside();
    this.step(undefined);
    this.#giveBack?.();
    this.#onCall = activity !== undefined;
    this.#giveBack = activity && borrow(activity.agent, (text) => this.#agentText(text));
    if (activity) {
      this.#activity = activity;
      this.refresh();
    } else {
      this.#closeEngine();
      this.#heardEver = false;
    }
  }

  /** Follows the agent's options, which can change at any time and with no notice. */
  readonly refresh = this.guard(() => {
    if (this.#failed || !this.#onCall) return;
    if (this.#activity.takesTurns) {
      this.#applySettings();
      this.#takeOver();
    } else {
      this.#standAside();
    }
  });

  #applySettings(): void {
    const settings = { ...settingsFor(this.#session, this.#activity), ...this.options.settings };
    if (this.steering) {
      settings.classifier = this.#driver.settings.classifier;
    } else if (!this.#hasEngine || settings.classifier !== this.#driver.settings.classifier) {
      this.#closeEngine();
      this.#warmedUp = this.#heardEver;
    }
    if (this.#warmedUp) settings.echoWarmupMs = 0; // it is once a call, and not once an engine
    if (this.#hasEngine) {
      this.#driver.configure(settings);
    } else {
      this.#driver = new Driver(this, settings, this.#activity.endpoint);
      this.#hasEngine = true;
      this.#driver.classifier?.start();
    }
  }

  #takeOver(): void {
    if (this.steering || this.#failed) return;
    this.steering = true;
    if (this.playback.step) {
      this.#stepStart(this.playback.step);
      if (this.playback.sounding) this.playoutStart();
    }
    if (this.#activity.hearsCaller) this.userStart(0);
  }

  #standAside(): void {
    if (!this.steering) return;
    if (this.#speech) this.speechEnd(this.#speech);
    this.userEnd(0);
    this.turnDecline();
    this.playback.letGo(this.#activity);
    this.transcripts.deliverReleased();
    this.steering = false;
  }

  #closeEngine(): void {
    if (!this.#hasEngine) return;
    this.#hasEngine = false;
    for (const action of this.#driver.close()) this.carryOut(action);
  }

  readonly fail = (error: unknown): void => {
    if (this.#failed) return;
    this.#failed = true;
    this.steering = false;
    this.logger.error(
      { error },
      "bargein failed; LiveKit's plain VAD handling takes over this call",
    );
    const repairs = [
      () => this.#activity.handBack(),
      () => this.playback.letGo(this.#activity),
      () => this.transcripts.deliverReleased(),
      () => this.#closeEngine(),
    ];
    this.transcripts.releaseAll();
    for (const repair of repairs) {
      try {
        repair();
      } catch {
        // Whatever broke must not stop the rest.
      }
    }
  };

  // The agent's side.

  /** A speech gets the output or, with none, gives it up. */
  step(speech: Speech | undefined): void {
    const last = this.playback.step;
    this.playback.step = speech;
    this.playback.sounding = false;
    if (last) this.#stepEnd(last);
    if (speech) {
      this.refresh();
      this.#stepStart(speech);
    }
  }

  #stepStart(speech: Speech): void {
    this.#event((driver) => {
      if (speech.interrupted || speech.done()) return;
      if (speech !== this.#speech) {
        this.#speech = speech;
        this.#number += 1;
        this.#heard = this.#backchannel = false;
      }
      const fields = { speech: this.#number, interruptible: speech.allowInterruptions };
      driver.send((engine, t) => engine.stepStart(t, fields));
    });
  }

  playoutStart(): void {
    this.#event((driver) => {
      this.#heard = this.#heardEver = true;
      if (this.playback.paused) this.playback.pause(this.#activity);
      if (this.#speech)
        driver.send((engine, t) => engine.playoutStart(t, { speech: this.#number }));
    });
  }

  #agentText(text: string): void {
    this.#event((driver) => {
      try {
        driver.send((engine, t) => engine.agentText(t, { speech: this.#number, text }));
      } catch (error) {
        // A piece that the engine refuses costs only the echo guard.
        if (!(error instanceof BargeinError) || error.code === 'internal') throw error;
      }
    });
  }

  #stepEnd(speech: Speech): void {
    this.#event((driver) => {
      if (speech === this.#speech) {
        driver.send((engine, t) => engine.stepEnd(t, { speech: this.#number }));
        if (speech.done() || !speech.allowInterruptions) this.speechEnd(speech);
      }
      this.playback.resume(this.#activity);
      this.transcripts.deliverReleased();
    });
  }

  setInterruptible(speech: Speech): void {
    this.#event((driver) => {
      if (speech !== this.#speech) return;
      const fields = { speech: this.#number, interruptible: speech.allowInterruptions };
      if (fields.interruptible || speech === this.playback.step) {
        driver.send((engine, t) => engine.setInterruptible(t, fields));
      } else {
        // The framework answers the caller while such a speech's tool runs, so it is over until its
        // next step.
        this.speechEnd(speech);
      }
    });
  }

  speechEnd(speech: Speech): void {
    this.#event((driver) => {
      if (speech !== this.#speech) return;
      this.#speech = undefined;
      driver.send((engine, t) => engine.speechEnd(t, { speech: this.#number }));
    });
  }

  // The caller's side.

  pushAudio({ data, sampleRate, channels }: AudioFrame): void {
    // Not an `#event`, to spare each frame the closures.
    if (!this.steering) return;
    const driver = this.#driver;
    try {
      driver.run(driver.engine.pushAudio(driver.now(), data, sampleRate, channels));
    } catch (error) {
      this.fail(error);
    }
  }

  userStart(agoMs: number): void {
    this.#event((driver) => {
      if (this.#talking) return;
      this.#talking = this.voiced = true;
      this.refresh();
      driver.send((engine, t) => engine.userStart(t, { agoMs }));
      this.#backchannel = false;
      this.#reports.userStart(this.#activity.userSpan);
    });
  }

  voice(voiced: boolean): void {
    this.#event((driver) => {
      this.voiced = voiced;
      if (this.#talking) driver.send((engine, t) => engine.voice(t, { voiced }));
    });
  }

  userEnd(agoMs: number): void {
    this.#event((driver) => {
      if (!this.#talking) return;
      this.#talking = false;
      driver.send((engine, t) => engine.userEnd(t, { agoMs }));
      const judged = driver.settings.classifier !== 'duration';
      if (judged && this.#speech && this.#heard) this.#reports.overlapEnd();
    });
  }

  transcript({ text, isFinal, language, endedAt }: Line, deliver: () => void): void {
    if (!this.steering) {
      deliver(); // showing its caption ended that
      return;
    }
    const id = this.transcripts.hold(deliver);
    this.#event((driver) => {
      this.refresh();
      const fields = {
        id,
        text,
        isFinal,
        endMs: endedAt ? Math.max(0, endedAt - driver.epoch()) : undefined,
        language: NO_LANGUAGE.includes(language ?? '') ? undefined : language,
      };
      driver.send((engine, t) => engine.transcript(t, fields));
    });
  }

  turnPending(): void {
    this.#event((driver) => {
      this.#deciding = true;
      driver.send((engine, t) => engine.turnPending(t));
    });
  }

  turnCommit(): void {
    this.#event((driver) => {
      this.#deciding = false;
      driver.send((engine, t) => engine.turnCommit(t));
    });
  }

  turnDecline(): void {
    this.#event((driver) => {
      if (!this.#deciding) return;
      this.#deciding = false;
      driver.send((engine, t) => engine.turnDecline(t));
    });
  }

  /** With no STT there is no text to drop, so a backchannel's whole turn is refused. */
  refusesTurn(): boolean {
    const overSpeech = this.steering && this.#speech !== undefined;
    const refused = overSpeech && this.#backchannel && !this.#activity.hasStt;
    if (refused) this.#forgetAudio();
    return refused;
  }

  // Actions.

  carryOut(action: Action): void {
    if (!this.#failed) this.#do(action);
    for (const listener of this.listeners) {
      try {
        listener(action);
      } catch (error) {
        this.logger.error({ error }, 'an action listener failed');
      }
    }
  }

  #do(action: Action): void {
    const activity = this.#activity;
    if (action.type === 'pause') {
      this.playback.pause(activity);
      if (action.reason !== 'caller_talking') activity.realtime?.startUserActivity();
    } else if (action.type === 'resume') {
      this.playback.resume(activity);
      if (action.reason === 'caller_stopped' || action.reason === 'false_interruption') {
        activity.stopWaitingForSilence();
      }
      if (action.reason === 'false_interruption') {
        const type = 'agent_false_interruption';
        this.#session.emit(type, { type, resumed: true, createdAt: Date.now() });
      }
    } else if (action.type === 'interrupt') {
      this.#interrupt(action.speech, action.reason);
    } else if (action.type === 'classify') {
      this.#driver.classify(action.request, action.audio);
    } else if (action.type === 'verdict') {
      this.#backchannel = action.kind === 'backchannel';
      this.#reports.verdict(action, activity, this.#driver);
    } else if (action.type === 'release') {
      this.transcripts.release(action.transcript);
      // A reply drafted now would miss the cut speech, which is not yet in the chat history.
      if (!this.playback.isBeingCut) this.transcripts.deliverReleased();
    } else if (action.type === 'drop') {
      this.transcripts.drop(action.transcript);
      if (action.reason === 'backchannel' && !this.#talking && this.transcripts.size === 0) {
        this.#forgetAudio();
      }
    }
  }

  #interrupt(number: number, reason: string): void {
    const speech = this.#speech;
    // The application can have been quicker.
    if (!speech || number !== this.#number || !speech.allowInterruptions) return;
    this.#speech = undefined;
    const { realtime } = this.#activity;
    if (reason !== 'turn_commit') realtime?.startUserActivity();
    void realtime?.interrupt();
    speech.interrupt();
  }

  /** Keeps a backchannel's sound out of a realtime model's next turn. */
  #forgetAudio(): void {
    void this.#activity.realtime?.clearAudio();
  }
}
