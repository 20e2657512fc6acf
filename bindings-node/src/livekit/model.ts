/** Runs the application's own classifier away from the audio path. */
import type { Driver } from './driver.js';

/** From a window of 16 kHz mono samples to the probability that the caller is interrupting. */
export type Model = (window: Int16Array) => number | PromiseLike<number>;

/**
 * A function cannot be moved to another thread. One that holds this thread rests for this many times
 * as long, so that the call's audio always catches up.
 */
const REST = 3;
const NOTICEABLE_MS = 20;
const PATIENCE_MS = 3000; // after which a call may never return

/** Asks about one window at a time. The engine's deadline covers a slow or failed answer. */
export class ModelRunner {
  readonly provider = 'custom';
  readonly name = 'custom interruption';
  readonly #driver: Driver;
  readonly #model: Model;
  #waiting?: [request: number, audio: Int16Array];
  #working = false;
  #patience = PATIENCE_MS;
  #timer?: NodeJS.Timeout;
  #complained = false;
  #warned = false;

  constructor(driver: Driver, model: Model) {
    this.#driver = driver;
    this.#model = model;
  }

  start(): void {
    this.#driver.send((engine, t) => engine.classifierUp(t));
  }

  classify(request: number, audio: Int16Array): void {
    this.#waiting = [request, audio];
    if (this.#working) return;
    this.#working = true;
    setImmediate(() => void this.#work());
  }

  close(): void {
    this.#waiting = undefined;
    clearTimeout(this.#timer);
  }

  async #work(): Promise<void> {
    while (this.#waiting) {
      const [request, audio] = this.#waiting;
      this.#waiting = undefined;
      const began = this.#driver.now();
      // A copy, which the function may write to or move to a worker.
      const asked = this.#ask(request, audio.slice());
      const held = this.#driver.now() - began;
      if (held > NOTICEABLE_MS && !this.#warned) {
        this.#warned = true;
        const advice = 'the classifier function holds up the event loop; run it in a worker';
        this.#driver.call.logger.warn({ ms: Math.round(held) }, advice);
      }
      const rested = new Promise((wake) => setTimeout(wake, held * REST).unref());
      await Promise.race([asked, this.#losePatience()]);
      clearTimeout(this.#timer);
      await rested;
    }
    this.#working = false;
  }

  async #losePatience(): Promise<void> {
    await new Promise((wake) => {
      this.#timer = setTimeout(wake, this.#patience);
    });
    this.#patience *= 2; // so that stuck calls stay few
  }

  async #ask(request: number, audio: Int16Array): Promise<void> {
    const driver = this.#driver;
    const began = driver.now();
    try {
      const probability = await this.#model(audio);
      if (typeof probability !== 'number' || !(probability >= 0 && probability <= 1)) {
        throw new RangeError(`a probability must be from 0 to 1, not ${probability}`);
      }
      const answer = { request, probabilities: [probability], predictionMs: driver.now() - began };
      driver.call.guard(() => driver.answer(answer))();
    } catch (error) {
      const message = 'the classifier function failed; later failures are not logged';
      if (!this.#complained) driver.call.logger.error({ error }, message);
      this.#complained = true;
    }
  }
}
