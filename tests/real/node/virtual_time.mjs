// A clock that jumps over every wait, and stands still while a model works. Import it first.
import { AsyncResource } from 'node:async_hooks';
import { createRequire } from 'node:module';
import { setImmediate as nextTurn } from 'node:timers/promises';

const timers = new Set();
const inferences = new Set();
let now = 1_000_000;

Date.now = performance.now = () => now;
globalThis.clearTimeout = (timer) => timers.delete(timer);
globalThis.setTimeout = (callback, ms = 0, ...args) => {
  const due = now + Math.max(1, Math.ceil(ms));
  const timer = { due, ring: AsyncResource.bind(() => callback(...args)) };
  timer.ref = timer.unref = () => timer;
  timers.add(timer);
  return timer;
};

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

/** LiveKit's models run on other threads, so the clock has to be told to wait for them. */
function timeless(predict) {
  return (samples) => {
    const inference = predict(samples).finally(() => inferences.delete(inference));
    inferences.add(inference);
    return inference;
  };
}

export const models = createRequire(import.meta.resolve('@livekit/agents'))(
  '@livekit/local-inference',
);
const { createVad, predict } = models;
models.predict = timeless(predict);
models.createVad = () => {
  const vad = createVad();
  return { predict: timeless((samples) => vad.predict(samples)), reset: () => vad.reset() };
};

async function settle() {
  await nextTurn();
  while (inferences.size) {
    await Promise.allSettled(inferences);
    await nextTurn();
  }
}

/** Moves the clock from timer to timer until `work` is done. */
export async function run(work) {
  const limit = now + 120_000;
  let done = false;
  const result = work.finally(() => {
    done = true;
  });
  for (await settle(); !done; await settle()) {
    const timer = [...timers].reduce((first, next) => (next.due < first.due ? next : first));
    if (timer.due > limit) throw new Error('the call never ended');
    timers.delete(timer);
    now = timer.due;
    timer.ring();
  }
  timers.clear();
  return result;
}
