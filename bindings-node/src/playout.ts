import { type Encoding, native, type PlayoutHandle, type Samples } from './native.js';
import { translate } from './report.js';
import type { Settings } from './settings.js';

/** The format of a wire, which carries mono audio. */
export interface Wire {
  rate: number;
  /** `s16`, if left out. */
  encoding?: Encoding;
}

export interface PlayoutOptions extends Wire, Settings {}

/** More of a speech. The audio or the text may be left out. */
export interface Say {
  speech: number;
  /** Bytes are `s16` unless an encoding is given, and may end inside a sample. */
  audio?: Samples;
  /** The wire's, if left out. */
  rate?: number;
  /** This audio's own text. */
  text?: string;
  encoding?: Encoding;
  channels?: number;
}

/** A word that starts `startMs` into the speech's audio. */
export interface Word {
  speech: number;
  text: string;
  startMs: number;
}

export interface PlayoutFrame {
  /** In the wire's format, and in memory of its own. */
  frame: Buffer;
  /** How many samples at its start are sound, a fade-out included. The rest is silence. */
  samples: number;
  /** The speech that went on in it, if any did. */
  speech: number | null;
  /** The speech that has now been played to its end. */
  finished: number | null;
}

/** One step of `pace`. The reference says what `ms` is for each. */
export type Cue =
  | { cue: 'play'; ms: number; audio: Buffer }
  | { cue: 'finish' | 'cut' | 'hold' | 'release' | 'wait' | 'idle'; ms: number };

/** How much of a speech has reached the caller's ear. */
export interface Heard {
  speech: number;
  /** A place in its audio. What a resume says again does not count twice. */
  ms: number;
  /** The whole words before that place. */
  text: string;
}

/**
 * Takes speech as fast as a TTS makes it, and gives out frames at the pace of the wire.
 *
 * It has no clock: each `play` is the time passing. Speeches are numbered in rising order and play
 * one after another. It follows the settings `fadeMs`, `rewindMs`, `duckDb` and `leadMs`.
 */
export class Playout {
  readonly #handle: PlayoutHandle;

  constructor({ rate, encoding, ...settings }: PlayoutOptions) {
    try {
      this.#handle = native.createPlayout(settings, { rate, encoding });
    } catch (thrown) {
      throw translate(thrown);
    }
  }

  /** Queues more. A new speech finishes those before it, and more of one that was cut is ignored. */
  say(fields: Say): void {
    this.#call('say', fields);
  }

  /** For a TTS that gives word times. */
  word(fields: Word): void {
    this.#call('word', fields);
  }

  /** No more of this speech is coming. */
  finish(fields: { speech: number }): void {
    this.#call('finish', fields);
  }

  /** Fades out, and keeps the rest. */
  pause(): void {
    this.#call('pause');
  }

  /** Plays on from the start of the broken word. Returns how many milliseconds back that is. */
  resume(): number {
    return this.#call('resume');
  }

  /** Fades out, discards every speech and lifts any pause. Returns what had been heard. */
  cut(): Heard | null {
    return this.#call('cut');
  }

  /** Makes the agent `duckDb` quieter, or brings it back. */
  duck(ducked: boolean): void {
    this.#call('duck', ducked);
  }

  /** The audio to send now. It is always `ms` long, silence included. */
  play(ms = 20): PlayoutFrame {
    return this.#call('play', ms);
  }

  /** In place of `play`, for a transport that takes audio ahead of time: what to do at `tMs`. */
  pace(tMs: number): Cue {
    return this.#call('pace', tMs);
  }

  /** Changes these settings and keeps the rest. */
  configure(settings: Settings): void {
    this.#call('configure', settings);
  }

  /** What the caller has heard of the speech that is playing, if there is one. */
  get heard(): Heard | null {
    return this.#call('heard');
  }

  /** How much audio waits to be played. */
  get queuedMs(): number {
    return this.#call('queuedMs');
  }

  get isPaused(): boolean {
    return this.#call('isPaused');
  }

  #call<T>(method: string, argument?: unknown): T {
    try {
      return native.callPlayout(this.#handle, method, argument);
    } catch (thrown) {
      throw translate(thrown);
    }
  }
}
