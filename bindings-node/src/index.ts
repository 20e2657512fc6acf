export type * from './actions.js';
export { Engine, type EngineOptions, InterruptionStream } from './engine.js';
export type { Encoding, Samples } from './native.js';
export { BargeinError, type ErrorCode, type LogCallback, type LogRecord } from './report.js';
export type { Options, Settings } from './settings.js';
