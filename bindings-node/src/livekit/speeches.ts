/** The agent's side of the call: the framework's speech handles, as numbered speeches and steps. */
import { BargeinError, type Interrupt } from '../index.js';
import type { Call } from './call.js';
import type { Speech } from './framework.js';

export class Speeches {
  /** It stays current while its tools run. */
  current?: Speech;
  /** Another that has the output meanwhile. To the engine it is a step of the current one. */
  #filler?: Speech;
  number = 0;
  heard = false;
  anyHeard = false;

  constructor(private readonly call: Call) {}

  catchUp(): void {
    const { step, sounding } = this.call.playback;
    if (step) this.#stepStart(step);
    if (step && sounding) this.playoutStart();
  }

  /** A speech gets the output or, with none, gives it up. */
  step(speech: Speech | undefined): void {
    const { playback } = this.call;
    const last = playback.step;
    playback.step = speech;
    playback.sounding = false;
    if (last) this.#stepEnd(last);
    if (speech) {
      this.call.refresh();
      this.#stepStart(speech);
    }
  }

  playoutStart(): void {
    this.call.steered((driver) => {
      this.heard = this.anyHeard = true;
      // The framework has just shown the agent as speaking.
      if (this.call.playback.paused) this.call.playback.pause(this.call.activity);
      if (this.current) driver.send((engine, t) => engine.playoutStart(t, { speech: this.number }));
    });
  }

  agentText(text: string): void {
    this.call.steered((driver) => {
      try {
        driver.send((engine, t) => engine.agentText(t, { speech: this.number, text }));
      } catch (error) {
        // A piece that the engine refuses must not cost the call its engine.
        if (!(error instanceof BargeinError) || error.code === 'internal') throw error;
      }
    });
  }

  setInterruptible(speech: Speech): void {
    this.call.steered((driver) => {
      // Such a filler goes on as a speech of its own.
      if (speech === this.#filler && !speech.allowInterruptions) this.end(this.current);
      if (speech !== this.current) return;
      const fields = { speech: this.number, interruptible: speech.allowInterruptions };
      if (fields.interruptible || speech === this.call.playback.step) {
        driver.send((engine, t) => engine.setInterruptible(t, fields));
      } else {
        // The framework answers the caller while such a speech's tool runs, so it is over until its
        // next step.
        this.end(speech);
      }
    });
  }

  end(speech: Speech | undefined): void {
    this.call.steered((driver) => {
      if (!speech || speech !== this.current) return;
      const filler = this.#filler;
      this.current = this.#filler = undefined;
      driver.send((engine, t) => engine.speechEnd(t, { speech: this.number }));
      if (filler) this.catchUp();
    });
  }

  endAll(): void {
    this.#filler = undefined;
    this.end(this.current);
  }

  interrupt(action: Interrupt): void {
    const speech = this.current;
    // The application can have been quicker.
    if (!speech || action.speech !== this.number || !speech.allowInterruptions) return;
    const filler = this.#filler;
    this.current = this.#filler = undefined;
    const { realtime } = this.call.activity;
    if (action.reason !== 'turn_commit') realtime?.startUserActivity();
    Promise.resolve(realtime?.interrupt()).catch(this.call.fail);
    filler?.interrupt();
    speech.interrupt();
  }

  #stepStart(speech: Speech): void {
    this.call.steered((driver) => {
      if (speech.interrupted || speech.done()) return;
      if (speech !== this.current) {
        if (this.current && speech.allowInterruptions && !this.current.done()) {
          this.#filler = speech;
        } else {
          this.current = speech;
          this.number += 1;
          this.heard = false;
        }
      }
      const fields = { speech: this.number, interruptible: speech.allowInterruptions };
      driver.send((engine, t) => engine.stepStart(t, fields));
    });
  }

  #stepEnd(speech: Speech): void {
    this.call.steered((driver) => {
      if (speech === this.#filler) {
        this.#filler = undefined;
        driver.send((engine, t) => engine.stepEnd(t, { speech: this.number }));
      } else if (speech === this.current) {
        driver.send((engine, t) => engine.stepEnd(t, { speech: this.number }));
        if (speech.done() || !speech.allowInterruptions) this.end(speech);
      }
      this.call.playback.resume(this.call.activity);
      this.call.transcripts.deliverReleased();
    });
  }
}
