/** Gives the core's `Session` a clock and a timer, and passes its replies on one at a time. */
import type { Reply, Session } from '../index.js';

type Event = Exclude<
  keyof Session,
  `${string}Audio` | 'nextDeadline' | 'settings' | 'logPath' | 'isSteering'
>;

interface Frame {
  data: Int16Array;
  sampleRate: number;
  channels: number;
}

export class Driver {
  readonly #zero = performance.now();
  readonly #queue: Reply[] = [];
  #busy = false;
  #due = Number.POSITIVE_INFINITY;
  #timer?: NodeJS.Timeout;

  constructor(
    private readonly core: Session,
    private readonly carryOut: (reply: Reply) => void,
    private readonly fail: (error: unknown) => void,
  ) {}

  now(): number {
    return performance.now() - this.#zero;
  }

  toWallClock(tMs: number): number {
    return Math.round(Date.now() + tMs - this.now());
  }

  fromWallClock(time: number): number {
    return Math.max(0, time - this.toWallClock(0));
  }

  /** It never throws. The replies of the events that these replies cause wait their turn. */
  send<E extends Event>(event: E, fields?: Parameters<Session[E]>[1]): Reply[] {
    let replies: Reply[] = [];
    try {
      replies = this.core[event](this.now(), fields as never);
      this.#run(replies);
    } catch (error) {
      this.fail(error);
    }
    return replies;
  }

  pushAudio({ data, sampleRate, channels }: Frame): void {
    try {
      this.#run(this.core.pushAudio(this.now(), data, sampleRate, channels));
    } catch (error) {
      this.fail(error);
    }
  }

  agentAudio({ data, sampleRate, channels }: Frame): void {
    try {
      this.#run(this.core.agentAudio(this.now(), data, sampleRate, channels));
    } catch (error) {
      this.fail(error);
    }
  }

  close(): void {
    this.send('close');
    clearTimeout(this.#timer);
  }

  #run(replies: Reply[]): void {
    this.#queue.push(...replies);
    while (this.#queue.length > 0 && !this.#busy) {
      this.#busy = true;
      try {
        this.carryOut(this.#queue.shift() as Reply);
      } finally {
        this.#busy = false;
      }
    }
    // Each audio frame moves a deadline later, and must not cost a new timer.
    const deadline = this.core.nextDeadline();
    if (deadline !== null && deadline < this.#due) {
      clearTimeout(this.#timer);
      this.#due = deadline;
      this.#timer = setTimeout(this.#tick, Math.max(0, Math.ceil(deadline - this.now())));
    }
  }

  readonly #tick = (): void => {
    this.#due = Number.POSITIVE_INFINITY;
    this.send('tick');
  };
}
