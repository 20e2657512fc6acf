/** Runs one engine: its clock, its timer and its external classifier. */
import { isDeepStrictEqual } from 'node:util';
import { type Action, BargeinError, Engine, type Settings } from '../index.js';
import { Alarm } from './alarm.js';
import type { Call } from './call.js';
import { type Endpoint, GatewayLink } from './gateway.js';
import { ModelRunner } from './model.js';

const MAX_WINDOWS = 8; // more than the default timeout leaves unanswered

type Answer = Parameters<Engine['classifierResult']>[1];

export class Driver {
  readonly engine: Engine;
  readonly classifier?: ModelRunner | GatewayLink;
  readonly #alarm: Alarm;
  readonly #queue: Action[] = [];
  readonly #windows = new Map<number, Int16Array>(); // a verdict's event carries the audio behind it
  #busy = false;

  constructor(
    readonly call: Call,
    public settings: Settings,
    endpoint: Endpoint | undefined,
  ) {
    this.engine = openEngine(call, settings);
    this.#alarm = new Alarm(call.guard(() => this.send((engine, t) => engine.tick(t))));
    if (call.options.model) {
      this.classifier = new ModelRunner(this, call.options.model);
    } else if (endpoint && settings.classifier === 'external') {
      this.classifier = new GatewayLink(this, endpoint);
    }
  }

  now(): number {
    return this.#alarm.now();
  }

  /** The engine's time 0 on the wall clock. */
  epoch(): number {
    return Date.now() - this.now();
  }

  send(event: (engine: Engine, t: number) => readonly Action[]): void {
    this.run(event(this.engine, this.now()));
  }

  /** Carries out an event's actions. Those of the events that they cause wait their turn. */
  run(actions: readonly Action[]): void {
    if (actions.length > 0) {
      this.#queue.push(...actions);
      if (!this.#busy) this.#drain();
    }
    this.#alarm.set(this.engine.nextDeadline());
  }

  configure(settings: Settings): void {
    if (isDeepStrictEqual(settings, this.settings)) return;
    this.settings = settings;
    this.send((engine, t) => engine.configure(t, settings));
    if (this.classifier instanceof GatewayLink) this.classifier.configure(settings);
  }

  classify(request: number, audio: Int16Array): void {
    this.#windows.set(request, audio).delete(request - MAX_WINDOWS);
    this.classifier?.classify(request, audio);
  }

  answer(answer: Answer): void {
    for (const request of this.#windows.keys()) {
      if (request < answer.request) this.#windows.delete(request);
    }
    this.send((engine, t) => engine.classifierResult(t, answer));
  }

  takeWindow(request: number): Int16Array | undefined {
    const audio = this.#windows.get(request);
    this.#windows.clear();
    return audio;
  }

  /** Stops everything, and returns the last actions. */
  close(): readonly Action[] {
    this.#alarm.cancel();
    this.classifier?.close();
    return this.engine.close(this.now());
  }

  #drain(): void {
    this.#busy = true;
    try {
      for (let action = this.#queue.shift(); action; action = this.#queue.shift()) {
        this.call.carryOut(action);
      }
    } finally {
      this.#busy = false;
    }
  }
}

function openEngine({ options, logger, log }: Call, settings: Settings): Engine {
  const { record, recordAudio } = options;
  try {
    return new Engine({ ...settings, log, record, recordAudio });
  } catch (error) {
    if (!(error instanceof BargeinError && error.code === 'recording')) throw error;
    logger.error({}, `${error.message}; it goes on unrecorded`);
    return new Engine({ ...settings, log });
  }
}
