/** The caller's side of the call: audio, utterances, text and turns. */
import type { Drop, Verdict } from '../index.js';
import type { Call } from './call.js';
import type { AudioFrame } from './framework.js';

interface Line {
  text: string;
  isFinal: boolean;
  language?: string;
  /** On the wall clock. */
  endedAt?: number;
}

export class Caller {
  voiced = false;
  #talking = false;
  #deciding = false;
  /** The speech to which the latest utterance was a backchannel. */
  #acknowledged?: number;

  constructor(private readonly call: Call) {}

  catchUp(): void {
    if (this.call.activity.hearsCaller) this.userStart(0);
  }

  pushAudio({ data, sampleRate, channels }: AudioFrame): void {
    // Not through `steered`, to spare each frame the closures.
    const { steering, driver } = this.call;
    if (!steering) return;
    try {
      driver.run(driver.engine.pushAudio(driver.now(), data, sampleRate, channels));
    } catch (error) {
      this.call.fail(error);
    }
  }

  userStart(agoMs: number): void {
    this.call.steered((driver) => {
      if (this.#talking) return;
      this.#talking = this.voiced = true;
      this.call.refresh();
      driver.send((engine, t) => engine.userStart(t, { agoMs }));
      this.#acknowledged = undefined;
      this.call.reports.userStart(this.call.activity.userSpan);
    });
  }

  voice(voiced: boolean): void {
    this.call.steered((driver) => {
      this.voiced = voiced;
      if (this.#talking) driver.send((engine, t) => engine.voice(t, { voiced }));
    });
  }

  userEnd(agoMs: number): void {
    this.call.steered((driver) => {
      if (!this.#talking) return;
      this.#talking = false;
      driver.send((engine, t) => engine.userEnd(t, { agoMs }));
      const { speeches, reports } = this.call;
      const judged = driver.settings.classifier !== 'duration';
      if (judged && speeches.current && speeches.heard) reports.overlapEnd();
    });
  }

  transcript({ text, isFinal, language, endedAt }: Line, deliver: () => void): void {
    if (!this.call.steering) {
      deliver(); // showing its caption ended that
      return;
    }
    const id = this.call.transcripts.hold(deliver);
    this.call.steered((driver) => {
      this.call.refresh();
      const fields = {
        id,
        text,
        isFinal,
        endMs: endedAt ? Math.max(0, endedAt - driver.epoch()) : undefined,
        language,
      };
      driver.send((engine, t) => engine.transcript(t, fields));
    });
  }

  turnPending(): void {
    this.call.steered((driver) => {
      this.#deciding = true;
      driver.send((engine, t) => engine.turnPending(t));
    });
  }

  turnCommit(): void {
    this.call.steered((driver) => {
      this.#deciding = false;
      driver.send((engine, t) => engine.turnCommit(t));
    });
  }

  turnDecline(): void {
    this.call.steered((driver) => {
      if (!this.#deciding) return;
      this.#deciding = false;
      driver.send((engine, t) => engine.turnDecline(t));
    });
  }

  /** With no STT there is no text to drop, so a backchannel's whole turn is refused. */
  refusesTurn(): boolean {
    const { speeches, steering, activity } = this.call;
    const goesOn = speeches.current !== undefined && this.#acknowledged === speeches.number;
    const refused = steering && goesOn && !activity.hasStt;
    if (refused) this.#forgetAudio();
    return refused;
  }

  noteVerdict({ kind }: Verdict): void {
    this.#acknowledged = kind === 'backchannel' ? this.call.speeches.number : undefined;
  }

  drop({ transcript, reason }: Drop): void {
    const { transcripts } = this.call;
    transcripts.drop(transcript);
    if (reason === 'backchannel' && !this.#talking && transcripts.size === 0) this.#forgetAudio();
  }

  /** Keeps a backchannel's sound out of a realtime model's next turn. */
  #forgetAudio(): void {
    this.call.steered(() => {
      Promise.resolve(this.call.activity.realtime?.clearAudio()).catch(this.call.fail);
    });
  }
}
