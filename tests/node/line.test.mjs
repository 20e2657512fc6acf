// A line and a playout through the binding. Their rules are tested in the core.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Line, Playout } from 'bargein';

const SECOND = Int16Array.from({ length: 24_000 }, (_, index) => 9000 * Math.sin(index / 9));
const BYTES = Buffer.from(SECOND.buffer);

test('a line has its own VAD unless told otherwise', () => {
  assert.equal(new Line({ rate: 8000 }).settings.vad, 'builtin');
  assert.equal(new Line({ rate: 8000, vad: 'host' }).settings.vad, 'host');
});

test('a frame is as long as asked, and comes by place or by name', () => {
  const line = new Line({ rate: 8000, encoding: 'mulaw' });
  assert.deepEqual([...line.play(0)], [Buffer.alloc(160, 0xff), []]);
  const { frame, actions } = line.play(20, { ms: 30 });
  assert.deepEqual([frame, actions], [Buffer.alloc(240, 0xff), []]);
  assert.equal(line.play(50, 0).frame.length, 0);
});

test('an interrupt has the words that were heard', () => {
  const line = new Line({ rate: 24_000 });
  line.say(0, { speech: 1, audio: SECOND });
  for (const [text, startMs] of Object.entries({ Your: 0, order: 300, 'ships.': 700 })) {
    line.word(0, { speech: 1, text, startMs });
  }
  line.play(0, 740);
  const [{ heardMs, heardText }] = line.keypad(740, { key: '1' });
  assert.deepEqual([heardMs, heardText, line.queuedMs], [740, 'Your order', 0]);
});

test('chunks may be unaligned and cut inside a sample', () => {
  const line = new Line({ rate: 24_000 });
  for (let start = 0; start < BYTES.length; start += 333) {
    line.say(0, { speech: 1, audio: BYTES.subarray(start, start + 333) });
  }
  line.finish(0, { speech: 1 });
  const [frame, [played]] = line.play(0, 1000);
  assert.deepEqual([frame, played.type], [BYTES, 'played']);
  assert.deepEqual(line.hear(20, Buffer.alloc(961).subarray(1)), []);
});

test('clear discards the queue', () => {
  const line = new Line({ rate: 24_000 });
  line.say(0, { speech: 1, audio: SECOND });
  line.clear(0);
  assert.deepEqual(line.play(0).frame, Buffer.alloc(960));
});

test('a playout pauses, goes back and is cut', () => {
  const playout = new Playout({ rate: 24_000, rewindMs: 100 });
  playout.say({ speech: 1, audio: SECOND, text: 'Your order ships on Monday.' });
  const frame = BYTES.subarray(0, 24_000);
  assert.deepEqual(playout.play(500), { frame, samples: 12_000, speech: 1, finished: null });
  playout.pause();
  assert.deepEqual([playout.isPaused, playout.play(100).samples], [true, 480]);
  playout.configure({ rewindMs: 60 });
  assert.deepEqual([playout.resume(), playout.queuedMs], [60, 560]);
  const heard = { speech: 1, ms: 500, text: 'Your order' };
  assert.deepEqual([playout.heard, playout.cut(), playout.heard], [heard, heard, null]);
});

test('bad input is refused and loses nothing', () => {
  const line = new Line({ rate: 8000 });
  line.say(0, { speech: 2, audio: new Int16Array(8 * 400_000) });
  const tooMuch = { speech: 2, audio: Buffer.alloc(4_800_000), encoding: 'alaw' };
  for (const [call, code, message] of [
    [() => new Line({}), 'invalid_argument', /rate/],
    [() => new Line({ rate: 8000, encoding: 'opus' }), 'invalid_argument', /mulaw/],
    [() => new Playout({ rate: 8000, fade_ms: 1 }), 'unknown_setting', /fade_ms/],
    [() => new Playout({ rate: 8000 }).duck('yes'), 'invalid_argument', /ducked/],
    [() => line.say(0, { speech: 2, samples: SECOND }), 'invalid_argument', /samples/],
    [() => line.say(0, { speech: 2, audio: 'AAAA' }), 'invalid_argument', /audio/],
    [() => line.say(0, { speech: 1, audio: SECOND }), 'invalid_argument', /above 2/],
    [() => line.say(0, tooMuch), 'too_large', /queue/],
    [() => line.hear(0, Buffer.alloc(3)), 'invalid_audio', /whole number/],
    [() => line.hear(0, new Float32Array(160)), 'invalid_audio', /s16/],
    [() => line.hear(0), 'invalid_argument', /payload/],
    [() => line.play(Number.NaN), 'invalid_time', /t/],
    [() => line.play(0, 1e12), 'too_large', /frame/],
    [() => line.speechEnd(0, { speech: 2 }), 'invalid_argument', /speech_end/],
  ]) {
    assert.throws(call, { name: 'BargeinError', code, message });
  }
  assert.equal(line.queuedMs, 400_000);
});
