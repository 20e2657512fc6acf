/** One session: taking it over, carrying out the core's commands, and handing it back. */

import { Driver } from '../host/driver.js';
import type { Untyped } from '../host/hooks.js';
import { KeptAudio } from '../host/kept.js';
import { ask } from '../host/model.js';
import { Socket } from '../host/socket.js';
import { type Action, type Command, type LogRecord, type Reply, Session } from '../index.js';
import { gatewayAddress } from './gateway.js';
import { ADVICE, type Options, settingsFor, setupOf, takeDetector } from './options.js';
import { pacedOutput } from './output.js';
import type { Logger } from './release.js';
import { Reports } from './reports.js';

export class Call {
  driver!: Driver; // from the first activity on
  activity: Untyped;
  pausedOutput: Untyped;
  paced: Untyped;
  /** A realtime session, while its audio is kept from it. */
  deafModel: Untyped;
  readonly #kept = new KeptAudio();
  readonly logger: Logger;
  readonly listeners = new Set<(action: Action) => void>();
  readonly reports = new Reports((listen) => this.#excused(listen));
  readonly speeches = new Map<number, Untyped>();
  /** Each is kept as the way to deliver it. */
  readonly transcripts = new Map<number, () => void>();
  #core!: Session;
  #detector: Untyped;
  #link?: 'model' | 'gateway';
  #socket?: Socket;
  #failed = false;

  constructor(
    readonly session: Untyped,
    private readonly options: Options,
  ) {
    this.logger = session.logger ?? console;
  }

  get steering(): boolean {
    return Boolean(this.activity) && !this.#failed && this.#core.isSteering;
  }

  guard(work: (...args: Untyped[]) => unknown): (...args: Untyped[]) => void {
    return (...args) => {
      try {
        work(...args);
      } catch (error) {
        this.fail(error);
      }
    };
  }

  /** Another agent takes the call or, with none, the call is over. */
  enter(activity: Untyped): void {
    if (this.activity) {
      this.driver.send('standAside');
      this.driver.send('userEnd'); // its VAD is gone
      if (!activity) this.driver.close();
    } else if (activity) {
      const { record, recordAudio } = this.options;
      const log = ({ level, message }: LogRecord) => this.logger[level]({}, message);
      this.#core = new Session({ aside: true, log, record, recordAudio });
      this.driver = new Driver(this.#core, (reply) => this.#carryOut(reply), this.fail);
    }
    this.activity = activity;
    this.#detector = activity && takeDetector(activity);
    this.refresh();
  }

  /** Follows the agent's options, which can change at any time and with no notice. */
  readonly refresh = this.guard(() => {
    if (!this.activity || this.#failed) return;
    const { settings: chosen, model } = this.options;
    this.#link = model ? 'model' : this.#detector ? 'gateway' : undefined;
    this.driver.send('configure', { ...settingsFor(this.activity), ...chosen });
    this.driver.send('describe', { ...setupOf(this.activity), link: this.#link });
  });

  /** A speech takes the output as it finds it, so this must come before each. */
  readonly chainOutput = this.guard(() => {
    const { output } = this.session;
    let link = output.audio;
    while (link && link !== this.paced) link = link.nextInChain;
    if (link || !this.steering || !output.audioEnabled) return;
    const { driver, options } = this;
    this.paced = output.audio?.canPause
      ? pacedOutput(output.audio, driver, options.settings, this.#excused.bind(this))
      : undefined;
    output.audio = this.paced ?? output.audio;
  });

  /** Hands the call back for good. */
  readonly fail = (error: unknown): void => {
    if (this.#failed) return;
    this.#failed = true;
    this.logger.error(
      { error },
      "bargein failed; LiveKit's plain VAD handling takes over this call",
    );
    // Guarded, so that whatever broke does not stop the rest.
    this.guard(() => this.activity.restoreInterruptionByAudioActivity())();
    this.guard(() => this.driver.close())();
    this.guard(() => this.#resumeOutput())();
    this.guard(() => this.#handOver(0, false))();
    for (const id of this.transcripts.keys()) this.guard(() => this.#deliver(id))();
  };

  #carryOut(reply: Reply): void {
    if ('reason' in reply) {
      this.#note(reply);
      for (const listener of this.listeners) this.#excused(() => listener(reply));
    } else {
      this.#obey(reply);
    }
  }

  #obey(command: Command): void {
    const { activity, driver, session } = this;
    if (command.type === 'send_binary' || command.type === 'send_text') {
      this.#socket?.send('data' in command ? command.data : command.text);
    } else if (command.type === 'connect') {
      const socket = new Socket(driver, command.connection, (text) => this.logger.warn({}, text));
      this.#socket = socket.open(gatewayAddress(this.#detector, session));
    } else if (command.type === 'disconnect') {
      this.#socket?.close();
    } else if (command.type === 'ask' && this.options.model) {
      ask(driver, this.options.model, command.request, command.audio);
    } else if (command.type === 'pause_output' && this.steering) {
      this.pausedOutput = session.output.audio;
      this.pausedOutput?.pause();
    } else if (command.type === 'resume_output') {
      this.#resumeOutput();
    } else if (command.type === 'duck_output') {
      this.paced?.playout.duck(command.ducked);
    } else if (command.type === 'show_state') {
      const [{ speech, speaking }, byMs] = [command, this.paced?.rewoundMs];
      this.#showState(this.speeches.get(speech), speaking);
      if (speaking && byMs) driver.send('rewind', { speech, byMs });
    } else if (command.type === 'cut') {
      this.speeches.get(command.speech)?.interrupt(true);
    } else if (command.type === 'deliver') {
      this.#deliver(command.transcript);
    } else if (command.type === 'forget') {
      this.transcripts.delete(command.transcript);
    } else if (command.type === 'hold_audio' && activity.realtimeLLMSession) {
      this.deafModel = activity.realtimeLLMSession;
      this.deafModel.pushAudio = (frame: unknown) => this.#kept.add(driver.now(), frame);
    } else if (command.type === 'hand_over') {
      this.#handOver(command.sinceMs, command.isTurn);
    } else if (command.type === 'start_turn' && activity.audioRecognition) {
      activity.audioRecognition.userTurnStart = driver.toWallClock(command.startMs);
    } else if (command.type === 'end_overlap') {
      this.reports.markSpan({ 'lk.is_interruption': 'false' });
    } else if (command.type === 'advise') {
      this.logger.warn({}, `bargein has ${ADVICE[command.problem]}`);
    }
  }

  /** Tells the framework what its own handling would have told it. */
  #note(action: Action): void {
    const { type, reason } = action;
    if (type === 'classify') {
      this.reports.keepWindow(action.request, action.audio);
    } else if (type === 'verdict') {
      const link = this.#core.settings.classifier === 'external' ? this.#link : undefined;
      this.reports.verdict(action, this.activity, this.driver, link);
    } else if (type === 'interrupt') {
      Promise.resolve(this.activity.realtimeLLMSession?.interrupt()).catch(this.fail);
    } else if (type === 'resume' && ['caller_stopped', 'false_interruption'].includes(reason)) {
      this.activity.userSilenceEvent.set();
      const event = { type: 'agent_false_interruption', resumed: true, createdAt: Date.now() };
      if (reason === 'false_interruption')
        this.#excused(() => this.session.emit(event.type, event));
    }
  }

  #showState(speech: Untyped, speaking: boolean): void {
    const { activeAgentStateLease: lease, audioRecognition: recognition } = this.activity;
    if (speech && lease?.speechHandle === speech) {
      const state = speaking ? 'speaking' : 'listening';
      this.activity.updateAgentState(lease, state, { otelContext: speech._agentTurnContext });
    }
    // Past the hook, since this is no new sound.
    const note = speaking ? 'onStartOfAgentSpeech' : 'onEndOfAgentSpeech';
    if (recognition) void Object.getPrototypeOf(recognition)[note].call(recognition, Date.now());
  }

  #resumeOutput(): void {
    const output = this.pausedOutput;
    this.pausedOutput = undefined;
    output?.resume();
  }

  #handOver(sinceMs: number, isTurn: boolean): void {
    const model = this.deafModel;
    this.deafModel = undefined;
    if (!model) return;
    delete model.pushAudio;
    if (isTurn) model.startUserActivity();
    for (const frame of this.#kept.take(sinceMs)) model.pushAudio(frame);
  }

  #deliver(id: number): void {
    const deliver = this.transcripts.get(id);
    this.transcripts.delete(id);
    deliver?.();
  }

  /** Runs the application's listeners, sync or async, whose faults must not cost it the engine. */
  async #excused(work: () => unknown, who = 'a listener'): Promise<void> {
    await (async () => work())().catch((error) => this.logger.error({ error }, `${who} failed`));
  }
}
