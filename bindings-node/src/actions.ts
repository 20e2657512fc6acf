/**
 * What the engine asks of its host. Carry actions out in order, and ignore the types and reasons
 * that you do not know: later releases may add some.
 */
export type Action = Pause | Resume | Interrupt | Classify | Verdict | Release | Drop | Fallback;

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
