/** The agent's audio output, and the state that the application sees for it. */
import type { AudioOutput, Session, Speech } from './framework.js';
import type { Activity } from './private.js';

export class Playback {
  /** The speech that has the output now. There is none during a tool call. */
  step?: Speech;
  /** Whether that step has made a sound. */
  sounding = false;
  paused?: AudioOutput;
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Whether an interrupted speech still has the output. */
  get isBeingCut(): boolean {
    return this.step?.interrupted ?? false;
  }

  pause(activity: Activity): void {
    if (!this.paused) {
      this.paused = this.#session.output.audio ?? undefined;
      this.paused?.pause();
    }
    if (this.sounding && this.step) activity.showPaused(this.step);
  }

  resume(activity: Activity): void {
    // An interrupted speech's audio would leak out. The end of its step comes back here.
    if (!this.isBeingCut) this.letGo(activity);
  }

  letGo(activity: Activity): void {
    const output = this.paused;
    if (!output) return;
    this.paused = undefined;
    output.resume();
    if (this.sounding && this.step && !this.isBeingCut) activity.showSpeaking(this.step);
  }

  /**
   * A room's paused output blocks the task that feeds it, and the framework waits for that task
   * before it clears the output. So clear it first, once the task has been told to stop.
   */
  discard(speech: Speech): void {
    setImmediate(() => {
      if (speech === this.step && speech.interrupted) this.paused?.clearBuffer();
    });
  }
}
