// The whole host loop, on a scripted call: pass in events, carry out actions, keep one timer.
import { Engine } from 'bargein';

const FRAME_MS = 20;
const SILENCE = new Int16Array((24_000 * FRAME_MS) / 1000);

// What the VAD and the speech-to-text service report, and when.
const ONSETS = [1500, 4000, 9000];
const ENDS = [1800, 5000, 9500];
const WORDS = { 2000: 'Mm-hm.', 9400: 'Not Monday.' };

/** @param {import('bargein').Action} action */
function describe(action) {
  switch (action.type) {
    case 'pause':
      return 'pause the audio';
    case 'resume':
      return 'play on';
    case 'interrupt':
      return 'discard the audio';
    case 'release':
      return `pass on '${WORDS[action.transcript]}'`;
    case 'drop':
      return `forget '${WORDS[action.transcript]}'`;
  }
}

function carryOut(actions) {
  for (const action of actions) {
    const todo = describe(action);
    if (todo) console.log(`${todo} at ${action.t} ms (${action.reason})`);
  }
}

const engine = new Engine();
carryOut(engine.playoutStart(0, { speech: 1 }));

// A live host reads `t` from `performance.now()`.
for (let t = FRAME_MS; t < 12_000; t += FRAME_MS) {
  // It also sets one timer for this deadline, in case no event comes first.
  const deadline = engine.nextDeadline();
  if (deadline !== null && deadline <= t) carryOut(engine.tick(deadline));

  carryOut(engine.pushAudio(t, SILENCE, 24_000));
  if (ONSETS.includes(t)) carryOut(engine.userStart(t));
  if (ENDS.includes(t)) carryOut(engine.userEnd(t));
  if (t in WORDS) carryOut(engine.transcript(t, { id: t, text: WORDS[t], isFinal: true }));
}

carryOut(engine.close(12_000));
