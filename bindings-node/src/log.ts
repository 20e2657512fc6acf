export interface LogRecord {
  level: 'error' | 'warn' | 'info' | 'debug';
  /** It never holds the caller's words. */
  message: string;
}

/** Called before the method that logged returns. It may call back into bargein. */
export type LogCallback = (record: LogRecord) => void;
