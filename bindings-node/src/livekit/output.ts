/** Plays the agent's audio through a `Playout`, as the first link of the session's output. */
import { EventEmitter } from 'node:events';
import type { Driver } from '../host/driver.js';
import type { Untyped } from '../host/hooks.js';
import { Playout, type Settings } from '../index.js';

type Excused = (work: () => unknown, who: string) => Promise<void>;

/** The class comes from the sink, since the package has one for ESM and one for CommonJS. */
export function pacedOutput(
  sink: Untyped,
  driver: Driver,
  settings: Settings,
  excused: Excused,
): Untyped {
  let AudioOutput = sink.constructor;
  while (Object.getPrototypeOf(AudioOutput) !== EventEmitter) {
    AudioOutput = Object.getPrototypeOf(AudioOutput);
  }
  class PacedOutput extends AudioOutput {
    playout = new Playout({ ...settings, rate: 24000 });
    rewoundMs = 0;
    #like: Untyped; // a frame of the playout's format
    #segments = { said: 0, flushed: 0, ended: 0 };
    #hasPlayed = false;
    #awaitsSink = false;
    #isPumping = false;
    #wake = () => {};
    #giveUp = () => {};

    async captureFrame(frame: Untyped): Promise<void> {
      await super.captureFrame(frame);
      const [segments, like] = [this.#segments, this.#like];
      const rate = frame.sampleRate * frame.channels; // so that channels stay as they are
      const isAlike = frame.sampleRate === like?.sampleRate && frame.channels === like.channels;
      if (segments.ended === segments.said && !isAlike) {
        const { isPaused } = this.playout;
        [this.#like, this.playout] = [frame, new Playout({ ...settings, rate })];
        if (isPaused) this.playout.pause();
      }
      segments.said = segments.flushed + 1;
      this.playout.say({ speech: segments.said, audio: frame.data, rate });
      void this.#pump();
    }

    flush(): void {
      super.flush();
      // The transcript's synchroniser must also hear of a segment with no audio.
      if (this.#segments.ended === this.#segments.said) sink.flush();
      this.#segments.flushed = this.#segments.said;
      this.playout.finish({ speech: this.#segments.said });
      void this.#pump();
    }

    clearBuffer(): void {
      const { isPaused } = this.playout;
      this.playout.cut();
      if (isPaused) this.playout.pause();
      if (this.#awaitsSink) sink.clearBuffer();
      this.#giveUp();
      void this.#pump();
    }

    pause(): void {
      this.playout.pause();
      void this.#pump();
    }

    resume(): void {
      this.rewoundMs = this.playout.resume();
      void this.#pump();
    }

    /** The sink's reports count what was said twice, so `#endSegment` makes its own. */
    onPlaybackFinished(): void {}

    async #pump(): Promise<void> {
      this.#wake();
      if (this.#isPumping) return;
      this.#isPumping = true;
      const next = () => this.playout.pace(driver.now());
      for (let step = next(); step.cue !== 'idle'; step = next()) {
        await excused(() => {
          if (step.cue === 'play') return this.#play(step.audio);
          if (step.cue === 'wait') return this.#sleep(step.ms - driver.now());
          if (step.cue === 'release') return sink.resume();
          if (step.cue === 'hold') return pauseCaptions(sink);
          return this.#endSegment(step.ms, step.cue === 'cut');
        }, 'the audio output');
      }
      this.#isPumping = false;
    }

    #sleep(ms: number): Promise<void> {
      return new Promise((wake) => {
        const timer = setTimeout(wake, Math.ceil(ms));
        this.#wake = () => wake(clearTimeout(timer) as undefined);
      });
    }

    async #play({ buffer, byteOffset, length }: Buffer): Promise<void> {
      const { constructor: AudioFrame, sampleRate, channels } = this.#like;
      const count = Math.floor(length / 2 / channels);
      const data = new Int16Array(buffer, byteOffset, count * channels);
      const frame = new AudioFrame(data, sampleRate, channels, count);
      // A room takes nothing until someone listens, and that must not hold up a cut.
      const taken = await new Promise((settle, fail) => {
        this.#giveUp = () => this.#hasPlayed || settle(false);
        sink.captureFrame(frame).then(() => settle(true), fail);
      });
      if (!taken) return;
      this.#hasPlayed = true;
      driver.agentAudio(frame);
    }

    async #endSegment(heardMs: number, isCut: boolean): Promise<void> {
      let end: Untyped;
      try {
        this.#awaitsSink = true;
        sink.flush();
        if (isCut) sink.clearBuffer();
        if (this.#hasPlayed) end = await sink.waitForPlayout();
      } finally {
        this.#hasPlayed = this.#awaitsSink = false;
        this.#segments.ended++;
        const interrupted = isCut || Boolean(end?.interrupted);
        super.onPlaybackFinished({ ...end, playbackPosition: heardMs / 1000, interrupted });
      }
    }
  }
  // An application may still reach its own sink's members through the session.
  return new Proxy(new (PacedOutput as Untyped)(sink.sampleRate, sink, { pause: true }), {
    get(paced, name) {
      const owner = name in paced ? paced : sink;
      return typeof owner[name] === 'function' ? owner[name].bind(owner) : owner[name];
    },
  });
}

/** The last link plays on, or it would drop the fade-out. */
function pauseCaptions(output: Untyped): void {
  output.pause();
  while (output.nextInChain) output = output.nextInChain;
  output.resume();
}
