import { readFileSync, writeFileSync } from 'node:fs';
import { Line, Playout } from 'bargein';

const folder = process.argv[2];
const [tts, caller, audio] = [readFileSync(`${folder}/tts`), readFileSync(`${folder}/caller`), []];

const line = new Line({
  rate: 8000,
  duckDb: 12,
  sensitivity: 0.75,
  ears: false,
  record: `${folder}/node-log`,
});
const playout = new Playout({ rate: 8000, encoding: 'mulaw', duckDb: 12 });
for (let start = 0; start < tts.length; start += 9999) {
  const chunk = { speech: 1, audio: tts.subarray(start, start + 9999), rate: 24_000 };
  line.say(0, { ...chunk, text: 'And so on.' });
  playout.say(chunk);
}
line.finish(0, { speech: 1 });
let t = 0;
for (let start = 0; start < caller.length; start += 320) {
  t += 20;
  if (t === 10_000) line.configure(t, { hasStt: false });
  const actions = line.hear(t, caller.subarray(start, start + 320));
  const [frame, more] = line.play(t);
  for (const action of [...actions, ...more]) {
    const heard =
      action.type === 'interrupt' ? ` ${action.heardMs.toFixed()} ${action.heardText}` : '';
    console.log(`${action.t.toFixed()} ${action.type} ${action.reason}${heard}`);
    if (action.type === 'turn') audio.push(action.audio);
  }
  audio.push(frame);
}
line.close(t);

for (const [text, startMs] of Object.entries({ One: 0, two: 400, three: 1100 })) {
  playout.word({ speech: 1, text, startMs });
}
playout.finish({ speech: 1 });
audio.push(playout.play(500).frame);
playout.pause();
audio.push(playout.play(500).frame);
const backMs = playout.resume();
playout.duck(true);
audio.push(playout.play(1000).frame);
const heard = playout.cut();
console.log(`${backMs.toFixed()} ${heard.ms.toFixed()} ${heard.text}`);
audio.push(playout.play(500).frame);

writeFileSync(`${folder}/node-audio`, Buffer.concat(audio));
