import type { LogCallback } from './log.js';

/** How the engine decides. `docs/reference.md` has the defaults and ranges. */
export interface Settings {
  classifier?: 'builtin' | 'external' | 'duration';
  vad?: 'host' | 'builtin';
  hasStt?: boolean;
  hasInterims?: boolean | null;
  canPause?: boolean;
  sensitivity?: number;
  falseInterruptionTimeoutMs?: number;
  maxWaitMs?: number;
  minDurationMs?: number;
  minWords?: number;
  stopWordsOnly?: boolean;
  minConfidence?: number;
  otherSpeakers?: 'obey' | 'ignore';
  boundaryStartMs?: number;
  boundaryEndMs?: number;
  echoWarmupMs?: number;
  echoGuard?: boolean;
  echoDetection?: boolean;
  ears?: boolean;
  language?: string;
  languages?: readonly string[];
  acknowledgements?: readonly string[] | null;
  extraAcknowledgements?: readonly string[];
  stopWords?: readonly string[] | null;
  extraStopWords?: readonly string[];
  fadeMs?: number;
  rewindMs?: number;
  duckDb?: number;
  leadMs?: number;
  windowMs?: number;
  prefixMs?: number;
  intervalMs?: number;
  inferenceTimeoutMs?: number;
  threshold?: number | null;
  minInterruptionMs?: number;
}

export interface Options extends Settings {
  /** Gets a record of why each decision was taken, and any warning. */
  log?: LogCallback;
}
