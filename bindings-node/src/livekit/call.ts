/** One session: taking it over, carrying out the core's commands, and handing it back. */
import { type Action, type Command, type LogRecord, type Reply, Session } from '../index.js';
import { Driver } from './driver.js';
import type { Untyped } from './hooks.js';
import { ask } from './model.js';
import { adviceFor, type Options, settingsFor, takeDetector, takesTurns } from './options.js';
import type { Logger } from './release.js';
import { Reports } from './reports.js';
import { Socket } from './socket.js';

export class Call {
  driver!: Driver; // from the first activity on
  activity: Untyped;
  steering = false;
  pausedOutput: Untyped;
  readonly logger: Logger;
  readonly listeners = new Set<(action: Action) => void>();
  readonly reports = new Reports((listen) => this.#excused(listen));
  readonly speeches = new Map<number, Untyped>();
  /** Each is kept as the way to deliver it. */
  readonly transcripts = new Map<number, () => void>();
  readonly #advised = new Set<string>();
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
      this.steering = false;
      if (!activity) this.driver.close();
    } else if (activity) {
      const { record, recordAudio } = this.options;
      const log = ({ level, message }: LogRecord) => this.logger[level]({}, message);
      const core = new Session({ aside: true, log, record, recordAudio });
      this.driver = new Driver(core, (reply) => this.#carryOut(reply), this.fail);
    }
    this.activity = activity;
    this.#detector = activity && takeDetector(activity);
    this.refresh();
  }

  /** Follows the agent's options, which can change at any time and with no notice. */
  readonly refresh = this.guard(() => {
    if (!this.activity || this.#failed) return;
    const { settings: chosen, model } = this.options;
    const settings = { ...settingsFor(this.activity, Boolean(this.#detector)), ...chosen };
    const advice = adviceFor(this.activity, settings, chosen);
    if (advice && !this.#advised.has(advice)) {
      this.#advised.add(advice);
      this.logger.warn({}, `bargein has ${advice}`);
    }
    const hasGateway = this.#detector && settings.classifier === 'external';
    this.#link = model ? 'model' : hasGateway ? 'gateway' : undefined;
    this.driver.send('configure', settings);
    this.steering = takesTurns(this.activity) && !this.#failed;
    if (this.steering) this.driver.send('takeOver', { link: this.#link });
    else this.driver.send('standAside');
  });

  /** Hands the call back for good. */
  readonly fail = (error: unknown): void => {
    if (this.#failed) return;
    this.#failed = true;
    this.steering = false;
    this.logger.error(
      { error },
      "bargein failed; LiveKit's plain VAD handling takes over this call",
    );
    // Guarded, so that whatever broke does not stop the rest.
    this.guard(() => this.activity.restoreInterruptionByAudioActivity())();
    this.guard(() => this.driver.close())();
    this.guard(() => this.#resumeOutput())();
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
      this.#socket = new Socket(driver, command.connection, this.logger).open(
        this.#detector,
        session,
      );
    } else if (command.type === 'disconnect') {
      this.#socket?.close();
    } else if (command.type === 'ask' && this.options.model) {
      ask(driver, this.options.model, command.request, command.audio);
    } else if (command.type === 'pause_output' && this.steering) {
      this.pausedOutput = session.output.audio;
      this.pausedOutput?.pause();
    } else if (command.type === 'resume_output') {
      this.#resumeOutput();
    } else if (command.type === 'show_state') {
      this.#showState(this.speeches.get(command.speech), command.speaking);
    } else if (command.type === 'cut') {
      this.speeches.get(command.speech)?.interrupt(true);
    } else if (command.type === 'deliver') {
      this.#deliver(command.transcript);
    } else if (command.type === 'forget') {
      this.transcripts.delete(command.transcript);
    } else if (command.type === 'forget_audio') {
      Promise.resolve(activity.realtimeLLMSession?.clearAudio()).catch(this.fail);
    } else if (command.type === 'start_turn' && activity.audioRecognition) {
      activity.audioRecognition.userTurnStart = driver.toWallClock(command.startMs);
    } else if (command.type === 'end_overlap') {
      this.reports.markSpan({ 'lk.is_interruption': 'false' });
    }
  }

  /** Tells the framework what its own handling would have told it. */
  #note(action: Action): void {
    const { type, reason } = action;
    const realtime = this.activity.realtimeLLMSession;
    if (type === 'classify') {
      this.reports.keepWindow(action.request, action.audio);
    } else if (type === 'verdict') {
      this.reports.verdict(action, this.activity, this.driver, this.#link);
    } else if (realtime && (type === 'pause' || type === 'interrupt')) {
      if (reason !== 'caller_talking' && reason !== 'turn_commit') realtime.startUserActivity();
      if (type === 'interrupt') Promise.resolve(realtime.interrupt()).catch(this.fail);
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

  #deliver(id: number): void {
    const deliver = this.transcripts.get(id);
    this.transcripts.delete(id);
    deliver?.();
  }

  /** Runs the application's listeners, sync or async, whose faults must not cost it the engine. */
  #excused(listen: () => unknown): void {
    (async () => listen())().catch((error) => this.logger.error({ error }, 'a listener failed'));
  }
}
