// Plays the call's audio, decoding each chunk just before it is due.

import { bytesOf, CHUNK_MS } from 'page/call.mjs';

const RATE = 8000;
const TOP_UP_MS = 1000;

export class Player {
  #context = null;
  #timer = 0;
  /** The call's time when the audio context's clock read zero. */
  #origin = 0;
  #nextChunk = 0;

  constructor(chunks) {
    this.chunks = chunks;
  }

  get isPlaying() {
    return this.#context !== null;
  }

  get now() {
    return this.#origin + this.#context.currentTime * 1000;
  }

  play(from) {
    this.stop();
    this.#context = new AudioContext({ sampleRate: RATE });
    this.#origin = from;
    this.#nextChunk = Math.floor(from / CHUNK_MS);
    this.#topUp();
    this.#timer = setInterval(() => this.#topUp(), TOP_UP_MS);
  }

  stop() {
    clearInterval(this.#timer);
    this.#context?.close();
    this.#context = null;
  }

  #topUp() {
    while (this.chunks[this.#nextChunk]?.from < this.now + CHUNK_MS) {
      const { from, mix } = this.chunks[this.#nextChunk++];
      if (mix) this.#schedule(bytesOf(mix), (from - this.#origin) / 1000);
    }
  }

  #schedule(bytes, at) {
    const buffer = new AudioBuffer({ length: bytes.length, sampleRate: RATE });
    const samples = Float32Array.from(bytes, (byte) => (byte * Math.abs(byte)) / 127 ** 2);
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#context.destination);
    source.start(Math.max(at, 0), Math.max(-at, 0));
  }
}
