import type { Action } from './actions.js';
import type { LogCallback } from './log.js';
import { type CallHandle, type Encoding, native, type Samples } from './native.js';
import { flushLogs, reported, translate } from './report.js';
import type { Options, Settings } from './settings.js';

export interface EngineOptions extends Options {
  /** A folder for the call log. The log holds the caller's words. */
  record?: string;
  /** Whether to keep the caller's audio beside the log. */
  recordAudio?: boolean;
}

/** Each event takes the time, in milliseconds on a monotonic clock, and returns its actions. */
abstract class StreamEvents<R> {
  protected constructor(
    protected readonly handle: CallHandle<R>,
    private readonly log: LogCallback | undefined,
  ) {}

  /** A step is being prepared; nothing of it is audible yet. */
  stepStart(tMs: number, fields: { speech: number; interruptible?: boolean }): R[] {
    return this.send(tMs, 'step_start', fields);
  }

  /** The caller hears the agent. It lifts no pause. */
  playoutStart(tMs: number, fields: { speech: number; interruptible?: boolean }): R[] {
    return this.send(tMs, 'playout_start', fields);
  }

  /** This stretch of sound is over. Not sent for a pause. */
  playoutEnd(tMs: number, fields: { speech: number }): R[] {
    return this.send(tMs, 'playout_end', fields);
  }

  /** Nothing more of this step will play. Another step may follow. */
  stepEnd(tMs: number, fields: { speech: number }): R[] {
    return this.send(tMs, 'step_end', fields);
  }

  /** The turn is over, however it ended. */
  speechEnd(tMs: number, fields: { speech: number }): R[] {
    return this.send(tMs, 'speech_end', fields);
  }

  /** An utterance began, that long ago. */
  userStart(tMs: number, fields?: { agoMs?: number }): R[] {
    return this.send(tMs, 'user_start', fields);
  }

  /** The utterance ended, that long ago. */
  userEnd(tMs: number, fields?: { agoMs?: number }): R[] {
    return this.send(tMs, 'user_end', fields);
  }

  /** The caller's audio, read with no copy. */
  pushAudio(tMs: number, samples: Samples, rate: number, channels = 1, encoding?: Encoding): R[] {
    return this.sendAudio(native.pushAudio, tMs, samples, rate, channels, encoding);
  }

  /** The external classifier can take requests. Its link starts down. */
  classifierUp(tMs: number): R[] {
    return this.send(tMs, 'classifier_up');
  }

  /** The external classifier cannot take requests. */
  classifierDown(tMs: number): R[] {
    return this.send(tMs, 'classifier_down');
  }

  /** The answer to a `classify`. With no `interruption`, the `threshold` setting decides. */
  classifierResult(
    tMs: number,
    fields: {
      request: number;
      interruption?: boolean;
      probabilities?: readonly number[] | Float32Array | Float64Array;
      predictionMs?: number;
    },
  ): R[] {
    return this.send(tMs, 'classifier_result', fields);
  }

  /** Changes any settings but `classifier` and `vad`. */
  configure(tMs: number, settings: Settings): R[] {
    return this.send(tMs, 'configure', settings);
  }

  /** Fires the deadlines that are due. A spare one changes nothing. */
  tick(tMs: number): R[] {
    return this.send(tMs, 'tick');
  }

  /** The call is over. Later events do nothing. */
  close(tMs: number): R[] {
    return this.send(tMs, 'close');
  }

  /** When to call `tick`, if nothing else happens first. */
  nextDeadline(): number | null {
    return native.nextDeadline(this.handle);
  }

  /** A copy of the settings in force. */
  get settings(): Required<Settings> {
    return native.settings(this.handle);
  }

  protected sendAudio(
    take: typeof native.pushAudio,
    tMs: number,
    samples: Samples,
    rate: number,
    channels: number,
    encoding?: Encoding,
  ): R[] {
    // Not through `reported`: most frames should cost one native call and no closure.
    let actions: R[] | null;
    try {
      actions = take(this.handle, tMs, samples, rate, channels, encoding);
    } catch (thrown) {
      throw translate(thrown);
    }
    if (actions === null) return [];
    flushLogs(this.log);
    return actions;
  }

  protected send(tMs: number, event: string, fields?: object): R[] {
    return reported(this.log, () => native.send(this.handle, tMs, event, fields));
  }
}

/** The events that an engine takes beyond a stream's. */
export abstract class EngineEvents<R> extends StreamEvents<R> {
  /** The speech may, or may no longer, be interrupted. */
  setInterruptible(tMs: number, fields: { speech: number; interruptible: boolean }): R[] {
    return this.send(tMs, 'set_interruptible', fields);
  }

  /** More of what the agent is saying, for the echo guard. */
  agentText(tMs: number, fields: { speech: number; text: string }): R[] {
    return this.send(tMs, 'agent_text', fields);
  }

  /** The agent has asked something. Until the speech ends, an acknowledgement is an answer. */
  expectAnswer(tMs: number, fields: { speech: number }): R[] {
    return this.send(tMs, 'expect_answer', fields);
  }

  /** The speech went back by this much at a resume, and says it again. */
  rewind(tMs: number, fields: { speech: number; byMs: number }): R[] {
    return this.send(tMs, 'rewind', fields);
  }

  /** How far into the speech's audio the caller has heard, for an interrupt's `heardMs`. */
  playoutPosition(tMs: number, fields: { speech: number; heardMs: number }): R[] {
    return this.send(tMs, 'playout_position', fields);
  }

  /** The agent's audio as it goes to the wire, so that its echo can be known. */
  agentAudio(tMs: number, samples: Samples, rate: number, channels = 1, encoding?: Encoding): R[] {
    return this.sendAudio(native.agentAudio, tMs, samples, rate, channels, encoding);
  }

  /** Whether the caller's channel holds only the agent's echo, from a host that knows. */
  echo(tMs: number, fields: { only: boolean; agoMs?: number }): R[] {
    return this.send(tMs, 'echo', fields);
  }

  /** What an audio model of the host's own makes of the caller's sound. It needs `ears`. */
  sound(tMs: number, fields: { words: number; noSpeech: number; agoMs?: number }): R[] {
    return this.send(tMs, 'sound', fields);
  }

  /** The VAD's raw state inside an utterance. Optional. */
  voice(tMs: number, fields: { voiced: boolean }): R[] {
    return this.send(tMs, 'voice', fields);
  }

  /** The caller's words. Keep them until a `release` or a `drop` names `id`. */
  transcript(
    tMs: number,
    fields: {
      id: number;
      text: string;
      isFinal: boolean;
      endMs?: number;
      language?: string;
      confidence?: number;
      speaker?: string;
    },
  ): R[] {
    return this.send(tMs, 'transcript', fields);
  }

  /** The caller pressed a key, such as '1' or '#'. It interrupts, if the speech allows it. */
  keypad(tMs: number, fields: { key: string }): R[] {
    return this.send(tMs, 'keypad', fields);
  }

  /** The host's end-of-turn decision opens. */
  turnPending(tMs: number): R[] {
    return this.send(tMs, 'turn_pending');
  }

  /** The host accepts the caller's turn. */
  turnCommit(tMs: number): R[] {
    return this.send(tMs, 'turn_commit');
  }

  /** The host declines the caller's turn. */
  turnDecline(tMs: number): R[] {
    return this.send(tMs, 'turn_decline');
  }

  /** The call log, if the call is recorded. */
  get logPath(): string | null {
    return native.logPath(this.handle);
  }
}

/** Decides, for one call, whether the caller is interrupting and what the agent does about it. */
export class Engine extends EngineEvents<Action> {
  constructor({ log, record, recordAudio, ...settings }: EngineOptions = {}) {
    super(
      reported(log, () => native.createEngine(settings, { record, recordAudio })),
      log,
    );
  }
}

/** Overlaps, classifier requests and verdicts, for a host that does its own pausing. */
export class InterruptionStream extends StreamEvents<Action> {
  constructor({ log, ...settings }: Options = {}) {
    super(
      reported(log, () => native.createStream(settings)),
      log,
    );
  }
}
