/** The caller's text, from its arrival until the framework's end-of-turn logic gets it. */
import { AsyncResource } from 'node:async_hooks';

/** Each is kept as the function that delivers it. */
export class Transcripts {
  #lastId = 0;
  readonly #held = new Map<number, () => void>();
  readonly #released: (() => void)[] = [];

  get size(): number {
    return this.#held.size + this.#released.length;
  }

  hold(deliver: () => void): number {
    // The turn that it starts must not inherit the context of whatever causes the release.
    this.#held.set(++this.#lastId, AsyncResource.bind(deliver));
    return this.#lastId;
  }

  release(id: number): void {
    const deliver = this.#held.get(id);
    this.#held.delete(id);
    if (deliver) this.#released.push(deliver);
  }

  releaseAll(): void {
    this.#released.push(...this.#held.values());
    this.#held.clear();
  }

  drop(id: number): void {
    this.#held.delete(id);
  }

  clear(): void {
    this.#held.clear();
    this.#released.length = 0;
  }

  deliverReleased(): void {
    while (this.#released.length > 0) this.#released.shift()?.();
  }
}
