import { readFileSync, writeFileSync } from 'node:fs';
import { Engine, InterruptionStream } from 'bargein';

const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const snake = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

function read(line) {
  const [t, kind, ...cells] = line.split('\t');
  const fields = {};
  for (let i = 0; i < cells.length; i += 2) fields[camel(cells[i])] = JSON.parse(cells[i + 1]);
  return { t: Number(t), kind: camel(kind), fields };
}

function* play(scenario) {
  const [header, ...events] = readFileSync(`${scenario}.script`, 'utf8')
    .trim()
    .split('\n')
    .map(read);
  const subject = new (header.kind === 'engine' ? Engine : InterruptionStream)(header.fields);
  let microphone = readFileSync(`${scenario}.microphone`);

  function* tickUntil(t) {
    while ((subject.nextDeadline() ?? t) < t) yield* subject.tick(subject.nextDeadline());
  }

  for (const { t, kind, fields } of events) {
    yield* tickUntil(t);
    if (kind === 'pushAudio') {
      const { bytes, rate, channels, encoding } = fields;
      yield* subject.pushAudio(t, microphone.subarray(0, bytes), rate, channels, encoding);
      microphone = microphone.subarray(bytes);
    } else {
      yield* subject[kind](t, fields);
    }
  }
  yield* tickUntil(Infinity);
}

for (const scenario of process.argv.slice(2)) {
  const [lines, windows] = [[], []];
  for (const { audio, ...fields } of play(scenario)) {
    if (audio) windows.push(Buffer.from(audio.buffer, audio.byteOffset, audio.byteLength));
    const entries = Object.entries({ ...fields, samples: audio?.length });
    lines.push(`${JSON.stringify(Object.fromEntries(entries.map(([k, v]) => [snake(k), v])))}\n`);
  }
  writeFileSync(`${scenario}.node-actions`, lines.join(''));
  writeFileSync(`${scenario}.node-windows`, Buffer.concat(windows));
}
