/** One session: taking it over, carrying out the engine's actions, and handing it back. */
import type { Action, LogCallback, Settings } from '../index.js';
import { borrow } from './agent.js';
import { Caller } from './caller.js';
import { Driver } from './driver.js';
import type { Logger, Session } from './framework.js';
import { Playback } from './playback.js';
import type { Activity } from './private.js';
import { Reports } from './reports.js';
import { adviceFor, type Options, settingsFor } from './settings.js';
import { Speeches } from './speeches.js';
import { Transcripts } from './transcripts.js';

export class Call {
  // Both are set whenever the engine steers.
  activity!: Activity;
  driver!: Driver;
  steering = false;
  readonly listeners = new Set<(action: Action) => void>();
  readonly speeches = new Speeches(this);
  readonly caller = new Caller(this);
  readonly playback: Playback;
  readonly transcripts = new Transcripts();
  readonly reports = new Reports();
  readonly #session: Session;
  readonly #advised = new Set<string>();
  #giveBack?: () => void;
  #onCall = false;
  #hasEngine = false;
  #failed = false;
  #warmedUp = false;

  constructor(
    session: Session,
    readonly logger: Logger,
    readonly options: Options,
  ) {
    this.#session = session;
    this.playback = new Playback(session);
  }

  readonly log: LogCallback = ({ level, message }) => this.logger[level]({}, `bargein: ${message}`);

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
  steered(work: (driver: Driver) => void): void {
    if (this.steering) this.guard(work)(this.driver);
  }

  /** Another agent takes the call or, with none, the call is over. */
  enter(activity: Activity | undefined): void {
    this.#standAside();
    this.speeches.step(undefined);
    this.#giveBack?.();
    this.#onCall = activity !== undefined;
    this.#giveBack = activity && borrow(activity.agent, (text) => this.speeches.agentText(text));
    if (activity) {
      this.activity = activity;
      this.refresh();
    } else {
      this.#closeEngine();
      this.speeches.anyHeard = false;
    }
  }

  /** Follows the agent's options, which can change at any time and with no notice. */
  readonly refresh = this.guard(() => {
    if (this.#failed || !this.#onCall) return;
    const settings = { ...settingsFor(this.#session, this.activity), ...this.options.settings };
    const advice = adviceFor(this.activity, settings, this.options.settings);
    if (advice && !this.#advised.has(advice)) {
      this.#advised.add(advice);
      this.logger.warn({}, `bargein has ${advice}`);
    }
    if (this.activity.takesTurns) {
      this.#applySettings(settings);
      this.#takeOver();
    } else {
      this.#standAside();
    }
  });

  carryOut(action: Action): void {
    if (!this.#failed) this.#do(action);
    for (const listener of this.listeners) this.excused(() => listener(action));
  }

  /** Runs the application's listeners, sync or async, whose faults must not cost it the engine. */
  excused(listen: () => unknown): void {
    (async () => listen())().catch((error) => this.logger.error({ error }, 'a listener failed'));
  }

  /** Hands the call back for good. */
  readonly fail = (error: unknown): void => {
    if (this.#failed) return;
    this.#failed = true;
    this.steering = false;
    const message = "bargein failed; LiveKit's plain VAD handling takes over this call";
    this.logger.error({ error }, message);
    this.transcripts.releaseAll();
    const repairs = [
      () => this.activity.handBack(),
      () => this.playback.letGo(this.activity),
      () => this.transcripts.deliverReleased(),
      () => this.#closeEngine(),
    ];
    for (const repair of repairs) {
      try {
        repair();
      } catch {
        // Whatever broke must not stop the rest.
      }
    }
  };

  #do(action: Action): void {
    const { activity } = this;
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
        const event = { type, resumed: true, createdAt: Date.now() };
        this.excused(() => this.#session.emit(type, event));
      }
    } else if (action.type === 'interrupt') {
      this.speeches.interrupt(action);
    } else if (action.type === 'classify') {
      this.driver.classify(action.request, action.audio);
    } else if (action.type === 'verdict') {
      this.caller.noteVerdict(action);
      this.reports.verdict(action, activity, this.driver);
    } else if (action.type === 'release') {
      this.transcripts.release(action.transcript);
      // A reply drafted now would miss the cut speech, which is not yet in the chat history.
      if (!this.playback.isBeingCut) this.transcripts.deliverReleased();
    } else if (action.type === 'drop') {
      this.caller.drop(action);
    }
  }

  #applySettings(settings: Settings): void {
    if (this.steering) {
      settings.classifier = this.driver.settings.classifier;
    } else if (!this.#hasEngine || settings.classifier !== this.driver.settings.classifier) {
      this.#closeEngine();
      this.#warmedUp = this.speeches.anyHeard;
    }
    if (this.#warmedUp) settings.echoWarmupMs = 0; // it is once a call, and not once an engine
    if (this.#hasEngine) {
      this.driver.configure(settings);
    } else {
      this.driver = new Driver(this, settings, this.activity.endpoint);
      this.#hasEngine = true;
      this.driver.classifier?.start();
    }
  }

  #takeOver(): void {
    if (this.steering || this.#failed) return;
    this.steering = true;
    this.speeches.catchUp();
    this.caller.catchUp();
  }

  #standAside(): void {
    if (!this.steering) return;
    this.speeches.endAll();
    this.caller.userEnd(0);
    this.caller.turnDecline();
    this.playback.letGo(this.activity);
    this.transcripts.deliverReleased();
    this.steering = false;
  }

  #closeEngine(): void {
    if (!this.#hasEngine) return;
    this.#hasEngine = false;
    for (const action of this.driver.close()) this.carryOut(action);
  }
}
