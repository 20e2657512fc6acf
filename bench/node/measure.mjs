// One measurement in Node, printed as JSON. `bench/run.py` gives the arguments, and --expose-gc.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { AudioFrame, stopSttLeak, stopTranscriptLeak } from './livekit.mjs';
import { scenario } from './scenario.mjs';
import { FRAME_MS, RATE, Session } from './sessions.mjs';
import { STREAMS } from './streams.mjs';
import { drain, settle, speedUp, wire } from './wire.mjs';

const { seconds, formats, states } = scenario;
const KINDS = Object.keys(STREAMS);
const [WARM_UP_ROUNDS, MIN_ROUNDS] = [4, 7];
const frameAt = (t) => (t * 1000) / FRAME_MS;
const FRAMES = frameAt(seconds);

const noise = (length) => Int16Array.from({ length }, (_, n) => n * n * 7919);

/** Gives a stream one frame for each turn of the event loop. */
class Feeder {
  t = 0;

  static async open(kind, { rate, channels, encoding }) {
    const [feeder, samples] = [new Feeder(), (rate * FRAME_MS) / 1000];
    feeder.frame = new AudioFrame(noise(samples * channels), rate, channels, samples);
    feeder.codes = encoding === 'mulaw' ? Uint8Array.from(feeder.frame.data) : undefined;
    feeder.stream = new STREAMS[kind]();
    await feeder.stream.open();
    return feeder;
  }

  /** Frames from `start` to `stop`, and the script's events from `start` to before `stop`. */
  async play(script, start, stop) {
    const { stream, frame, codes } = this;
    const marks = Object.entries(script).map(([name, t]) => [frameAt(t), name]);
    let index = start;
    for (const [until, name] of [...marks.filter(([at]) => start <= at && at < stop), [stop]]) {
      for (; index < Math.min(until, FRAMES); index++) {
        this.t += FRAME_MS;
        if (codes) stream.pushMulaw(this.t, frame, codes);
        else stream.push(this.t, frame);
        await nextTurn();
        if (wire.owed) await settle();
      }
      if (name) stream.event(this.t, name);
    }
    await drain();
  }

  leadIn(script) {
    return this.play(script, frameAt(Math.min(0, ...Object.values(script))), 0);
  }
}

/** Milliseconds of CPU, and requests, for each second of the call. */
async function timed(work) {
  const [requests, began] = [wire.requests, process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(began);
  return [(user + system) / 1000 / seconds, (wire.requests - requests) / seconds];
}

/** The kinds take turns, so that a change in the machine's speed touches them all. */
async function takeTurns(secs, measure) {
  const runs = Object.fromEntries(KINDS.map((kind) => [kind, []]));
  const until = process.uptime() + Number(secs);
  for (let round = -WARM_UP_ROUNDS; round < MIN_ROUNDS || process.uptime() < until; round++) {
    for (const kind of round % 2 ? KINDS : KINDS.toReversed()) {
      // Or one side would pay for the garbage of the other, much of it on other threads.
      gc({ type: 'minor' });
      await sleep(10);
      const run = await measure(kind);
      if (round >= 0) runs[kind].push(run);
    }
  }
  return runs;
}

async function collectedUsage() {
  for (let pass = 0; pass < 3; pass++) {
    gc();
    await sleep(20); // for finalizers
  }
  return process.memoryUsage();
}

/** The least of several readings, since any one may be a heap page too high. */
async function liveBytes() {
  const sizes = [];
  while (sizes.length < 8) {
    const { heapUsed, external } = await collectedUsage();
    sizes.push(heapUsed + external);
  }
  return Math.min(...sizes);
}

async function openSession(kind, advance, { frameMs = FRAME_MS, playout = false } = {}) {
  const options = { noise: noise((RATE * frameMs) / 1000), script: states.mixed, seconds, advance };
  const session = new Session(kind, { ...options, playout });
  await session.start();
  return session;
}

const tasks = {
  /** Each cell is `format/state/seconds to spend`. */
  async streams(...cells) {
    const results = [];
    for (const [name, state, secs] of cells.map((cell) => cell.split('/'))) {
      const [feeders, script] = [{}, states[state]];
      for (const kind of KINDS) feeders[kind] = await Feeder.open(kind, formats[name]);
      const measure = async (kind) => {
        await feeders[kind].leadIn(script);
        const run = await timed(() => feeders[kind].play(script, 0, FRAMES));
        await feeders[kind].play(script, FRAMES, FRAMES + 1);
        return run;
      };
      results.push(await takeTurns(secs, measure));
    }
    return results;
  },

  /** Resident bytes for each call of a second batch. The first has grown the process's pools. */
  async memory(kind, calls) {
    const [feeders, sizes] = [[], []];
    for (let batch = 0; batch < 2; batch++) {
      for (let call = 0; call < calls; call++) {
        feeders.push(await Feeder.open(kind, formats['24 kHz mono']));
        await feeders.at(-1).leadIn(states.overlap);
      }
      sizes.push((await collectedUsage()).rss);
    }
    return (sizes[1] - sizes[0]) / (feeders.length / 2);
  },

  async sessions(secs, withPlayout) {
    stopSttLeak();
    const [advance, sessions] = [speedUp(), {}];
    const playout = Boolean(withPlayout);
    for (const kind of KINDS) sessions[kind] = await openSession(kind, advance, { playout });
    return takeTurns(secs, (kind) => timed(() => sessions[kind].play()));
  },

  /** Bytes a minute over the last four fifths. Frames of 50 ms get through an hour sooner. */
  async growth(kind, minutes) {
    if (kind === 'idle') stopSttLeak();
    stopTranscriptLeak();
    const session = await openSession(kind, speedUp(), { frameMs: 50 });
    const rounds = (minutes * 60) / seconds;
    let before;
    for (let round = 0; round < rounds; round++) {
      if (round === Math.floor(rounds / 5)) before = await liveBytes();
      await session.play(kind === 'bargein' ? 'Mm-hm.' : '');
    }
    const growth = (await liveBytes()) - before;
    await session.play(); // it must not be collected before it is weighed
    return { heap: growth / ((minutes * 4) / 5) }; // unrecorded, it keeps no events
  },
};

const [task, ...args] = process.argv.slice(2);
process.stdout.write(`${JSON.stringify(await tasks[task](...args))}\n`, () => process.exit(0));
