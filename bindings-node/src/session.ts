import type { Action } from './actions.js';
import type { Command } from './commands.js';
import { EngineEvents, type EngineOptions } from './engine.js';
import { native } from './native.js';
import { reported } from './report.js';

export type Reply = Command | Action;

export interface SessionOptions extends EngineOptions {
  /** Whether it only keeps track until `takeOver`. */
  aside?: boolean;
}

/**
 * An engine, and the bookkeeping between it and a framework.
 *
 * A `speech` is any number that the host knows it by. Each event returns the commands to carry out,
 * and then the engine's actions, which only say why. A `record` folder that cannot be written is
 * logged, and the call goes on.
 */
export class Session extends EngineEvents<Reply> {
  constructor({ log, aside, record, recordAudio, ...settings }: SessionOptions = {}) {
    super(
      reported(log, () => native.createSession(settings, { aside, record, recordAudio })),
      log,
    );
  }

  /** Whether the session is deciding now. */
  get isSteering(): boolean {
    return native.isSteering(this.handle);
  }

  /**
   * Says how the agent is put together now. `docs/reference.md` explains each field. The session
   * fills in the settings that the host has not chosen, and takes over or, if there is a `turnTaker`,
   * stands aside.
   */
  describe(
    tMs: number,
    fields?: {
      turnTaker?: 'application' | 'model';
      link?: 'model' | 'gateway';
      lacksVad?: boolean;
      vadStartMs?: number;
      anySoundInterrupts?: boolean;
      interruptionsOff?: boolean;
      modelListens?: boolean;
      turnsNeedVoice?: boolean;
      commitsLate?: boolean;
      isStarting?: boolean;
      vadEndsLate?: boolean;
    },
  ): Reply[] {
    return this.send(tMs, 'describe', fields);
  }

  /**
   * The session decides from now on. `link` says how to reach an external classifier. With none,
   * the host answers the classify actions itself.
   */
  takeOver(tMs: number, fields?: { link?: 'model' | 'gateway' }): Reply[] {
    return this.send(tMs, 'take_over', fields);
  }

  /** Someone else takes the turns. Any pause is lifted, and all text is delivered. */
  standAside(tMs: number): Reply[] {
    return this.send(tMs, 'stand_aside');
  }

  /** The host itself has interrupted the speech, and is discarding its audio. */
  speechCut(tMs: number, fields: { speech: number }): Reply[] {
    return this.send(tMs, 'speech_cut', fields);
  }

  /**
   * The host cannot tell whether more of the speech will come than it already has.
   * An `end_speech` follows a second after the last of these, unless a step begins.
   */
  speechStall(tMs: number, fields: { speech: number }): Reply[] {
    return this.send(tMs, 'speech_stall', fields);
  }

  /** The host is about to accept the caller's turn, unless a `refuse_turn` comes back. */
  turnOffer(tMs: number): Reply[] {
    return this.send(tMs, 'turn_offer');
  }

  /**
   * What a speech-to-speech model has written down of the caller. The model has had those words, so
   * the host need not keep them.
   */
  modelText(tMs: number, fields: { id: number; text: string }): Reply[] {
    return this.send(tMs, 'model_text', fields);
  }

  /**
   * From now on a transcript's `endMs` counts the audio that the STT has received since `startMs`.
   * With none, it is on the host's clock again.
   */
  sttClock(tMs: number, fields?: { startMs?: number }): Reply[] {
    return this.send(tMs, 'stt_clock', fields);
  }

  /**
   * The next transcript is of the last utterance that ended, from an STT with no timestamps.
   * With `isOvertaken` the caller has spoken again since, so it is of the one before.
   */
  sttSegment(tMs: number, fields: { isOvertaken: boolean }): Reply[] {
    return this.send(tMs, 'stt_segment', fields);
  }

  /**
   * The model's answer to an `ask`, or its `error`. `blockedMs` is how long the model held up the
   * thread that carries the call.
   */
  modelResult(
    tMs: number,
    fields: { request: number; probability?: number; error?: string; blockedMs?: number },
  ): Reply[] {
    return this.send(tMs, 'model_result', fields);
  }

  /** The WebSocket handshake with the gateway succeeded. */
  socketOpened(tMs: number, fields: { connection: number }): Reply[] {
    return this.send(tMs, 'socket_opened', fields);
  }

  /** A text message came from the gateway. */
  socketMessage(tMs: number, fields: { connection: number; text: string }): Reply[] {
    return this.send(tMs, 'socket_message', fields);
  }

  /** The socket has taken the last binary message. */
  socketSent(tMs: number, fields: { connection: number }): Reply[] {
    return this.send(tMs, 'socket_sent', fields);
  }

  /** The socket closed or never opened. `status` is the HTTP status of a refusal. */
  socketClosed(tMs: number, fields: { connection: number; status?: number }): Reply[] {
    return this.send(tMs, 'socket_closed', fields);
  }
}
