/** Runs the application's own classifier away from the audio path. */
import { inspect } from 'node:util';
import type { Driver } from './driver.js';

/** From a window of 16 kHz mono samples to the probability that the caller is interrupting. */
export type Model = (window: Int16Array) => number | PromiseLike<number>;

/** A function cannot be moved to another thread, so the core is told how long it held this one. */
export function ask(driver: Driver, model: Model, request: number, audio: Int16Array): void {
  setImmediate(async () => {
    const began = driver.now();
    const asked = (async () => model(audio))();
    const blockedMs = driver.now() - began;
    const result = await asked.then(
      (answer) => ({ probability: typeof answer === 'number' ? answer : undefined }),
      (error) => ({ error: inspect(error) }),
    );
    driver.send('modelResult', { request, blockedMs, ...result });
  });
}
