// The `Call` of call.py, over two pipes. Each request blocks, so the clock stands still meanwhile.
import { readSync, writeFileSync } from 'node:fs';

const REQUESTS = Number(process.argv[2]);
const chunk = Buffer.alloc(1 << 16);

/** The next message, or undefined once Python has gone. It never sends two at a time. */
export function receive() {
  let line = '';
  while (!line.endsWith('\n')) {
    const size = readSync(0, chunk);
    if (!size) return undefined;
    line += chunk.toString('ascii', 0, size);
  }
  return JSON.parse(line);
}

function send(method, argument = null) {
  writeFileSync(REQUESTS, `${JSON.stringify([method, argument])}\n`);
}

function ask(method, argument) {
  send(method, argument);
  return receive();
}

const encode = ({ buffer, byteOffset, byteLength }) =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');
const decode = (text) => text && new Int16Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);

/** Gives null once the call is over. */
export const exchange = (played) => decode(ask('exchange', encode(played)));
export const transcribe = (samples) => ask('transcribe', encode(samples));
export const respond = (turns) => ask('respond', turns);
export const speak = (text) => decode(ask('speak', text));
export const hangUp = () => send('hang up');
