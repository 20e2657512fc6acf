/**
 * What the engine asks of its host. Carry actions out in order, and ignore the types and reasons
 * that you do not know: later releases may add some.
 */
export type Action =
  | Pause
  | Resume
  | Interrupt
  | Classify
  | Verdict
  | Release
  | Drop
  | Fallback
  | Duck
  | Played
  | Turn;

interface Decision {
  /** When it was decided, in milliseconds on the host's clock. */
  t: number;
  reason: string;
  /** The utterance that it is about, if any. */
  utterance?: number;
}

/** Stop playing, or do not start, and keep the audio. */
export interface Pause extends Decision {
  type: 'pause';
  speech: number;
}

/** Play on. */
export interface Resume extends Decision {
  type: 'resume';
  speech: number;
  /** Whether the agent is speaking again, or still has no sound. */
  audible: boolean;
}

/** Discard the speech's audio, and only then lift any pause. */
export interface Interrupt extends Decision {
  type: 'interrupt';
  speech: number;
  heardMs: number;
  /** From a `Line`: the whole words in `heardMs` of the speech. */
  heardText?: string;
}

/** Ask the external classifier, and answer with `classifierResult`. */
export interface Classify extends Decision {
  type: 'classify';
  request: number;
  overlap: number;
  /** 16 kHz mono. */
  audio: Int16Array;
}

/** An overlap is settled. With no external answer, the fields from `request` on are zero. */
export interface Verdict extends Decision {
  type: 'verdict';
  overlap: number;
  kind: 'interruption' | 'backchannel' | 'inconclusive';
  startMs: number;
  endMs: number;
  requests: number;
  /** The request whose answer the remaining fields describe. */
  request: number;
  roundTripMs: number;
  predictionMs: number;
  detectionDelayMs: number;
  probability: number;
  probabilities: number[];
}

/** Pass this transcript on to the end-of-turn logic. */
export interface Release extends Decision {
  type: 'release';
  transcript: number;
}

/** Forget this transcript. */
export interface Drop extends Decision {
  type: 'drop';
  transcript: number;
}

/** The built-in classifier took over from the external one, or handed back. */
export interface Fallback extends Decision {
  type: 'fallback';
  active: boolean;
}

/** Make the agent `duckDb` quieter, or bring it back. */
export interface Duck extends Decision {
  type: 'duck';
  speech: number;
  ducked: boolean;
}

/** From a `Line`: all of the speech has been played. */
export interface Played extends Decision {
  type: 'played';
  speech: number;
}

/** From a `Line` with no STT: the caller has taken a turn and finished it. */
export interface Turn extends Decision {
  type: 'turn';
  startMs: number;
  endMs: number;
  /** All of it, in the wire's format. */
  audio: Buffer;
}
