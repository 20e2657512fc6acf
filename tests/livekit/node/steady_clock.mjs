// A clock that runs only while the process waits, so a busy machine cannot make a call late.
import { AsyncResource } from 'node:async_hooks';
import { setImmediate as nextTurn, setTimeout as realSleep } from 'node:timers/promises';

const STEP_MS = 4;
const epoch = Date.now();
const timers = new Set();
let now = 0;
let readings = 0;

Date.now = () => epoch + now;
// It must never stand still: the stock stream takes a round trip of 0 for no answer.
performance.now = () => now + ++readings / 1e9;
globalThis.clearTimeout = (timer) => timers.delete(timer);
globalThis.setTimeout = (callback, ms = 0, ...args) => {
  const timer = { due: now + ms, ring: AsyncResource.bind(() => callback(...args)) };
  timer.ref = timer.unref = () => timer;
  timers.add(timer);
  return timer;
};

export const clock = () => Date.now() / 1000;
export const sleep = (seconds) => new Promise((wake) => setTimeout(wake, seconds * 1000));

/** Lets time pass as a function does that holds the thread. */
export function block(ms) {
  now += ms;
}

async function tick() {
  for (;;) {
    await realSleep(STEP_MS);
    now += STEP_MS;
    const due = [...timers].filter((timer) => timer.due <= now);
    for (const timer of due.sort((a, b) => a.due - b.due)) {
      if (!timers.delete(timer)) continue;
      timer.ring();
      await nextTurn();
    }
  }
}

void tick();
