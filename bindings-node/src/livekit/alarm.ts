/** The clock, and a timer for a deadline that moves. */

/** Rings at or before the latest deadline given. Its owner's spare ticks change nothing. */
export class Alarm {
  readonly #ring: () => void;
  readonly #zero = performance.now();
  #due = Number.POSITIVE_INFINITY;
  #timer?: NodeJS.Timeout;

  constructor(ring: () => void) {
    this.#ring = ring;
  }

  /** Milliseconds since the alarm was made. */
  now(): number {
    return performance.now() - this.#zero;
  }

  set(deadline: number | null): void {
    // Each audio frame moves a deadline later, and must not cost a new timer.
    if (deadline !== null && deadline < this.#due) {
      this.cancel();
      this.#due = deadline;
      this.#timer = setTimeout(this.#onDue, Math.max(0, Math.ceil(deadline - this.now())));
    }
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#due = Number.POSITIVE_INFINITY;
  }

  readonly #onDue = (): void => {
    this.#due = Number.POSITIVE_INFINITY;
    this.#ring();
  };
}
