/** The public parts of LiveKit that the adapter uses, as shapes that fit both of its builds. */

export interface InterruptionOptions {
  mode?: 'adaptive' | 'vad';
  minDuration: number;
  minWords: number;
  resumeFalseInterruption: boolean;
  falseInterruptionTimeout?: number | null;
  backchannelBoundary?: number | [number, number] | null;
}

export interface Session {
  readonly amd: object | null;
  readonly output: { audio: AudioOutput | null; audioEnabled: boolean };
  readonly sessionOptions: {
    aecWarmupDuration?: number | null;
    turnHandling: { interruption: InterruptionOptions };
  };
  emit(type: string, event: object): void;
}

export type AgentText = AsyncIterable<string | { text: string }>;

export interface Agent {
  readonly turnHandling?: { interruption?: Partial<InterruptionOptions> };
  transcriptionNode(text: AgentText, modelSettings: unknown): unknown;
}

export interface Speech {
  readonly interrupted: boolean;
  readonly allowInterruptions: boolean;
  done(): boolean;
  interrupt(): void;
}

export interface AudioOutput {
  readonly canPause: boolean;
  pause(): void;
  resume(): void;
  clearBuffer(): void;
}

export interface AudioFrame {
  readonly data: Int16Array;
  readonly sampleRate: number;
  readonly channels: number;
}

export interface RealtimeSession {
  startUserActivity(): void;
  interrupt(): Promise<void>;
  clearAudio(): Promise<void>;
}

export interface Span {
  isRecording(): boolean;
  setAttributes(attributes: Record<string, string | number>): void;
}

export type Logger = Record<
  'error' | 'warn' | 'info' | 'debug',
  (fields: object, message: string) => void
>;
