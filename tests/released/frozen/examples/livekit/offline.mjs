// Stand-ins for a room and an STT service.
import { setTimeout as sleep } from 'node:timers/promises';
import { stt, voice } from '@livekit/agents';
import { AudioFrame } from '@livekit/rtc-node';

/** An STT that hears each line of a script at its time, in milliseconds. */
export class ScriptedCaller extends stt.STT {
  label = 'caller';

  constructor(script) {
    super({ streaming: true, interimResults: true });
    this.script = script;
  }

  stream() {
    return new Lines(this);
  }
}

class Lines extends stt.SpeechStream {
  label = 'lines';

  constructor(caller) {
    super(caller);
    this.script = caller.script;
  }

  async run() {
    const kinds = stt.SpeechEventType;
    const began = performance.now();
    for (const [at, text] of this.script) {
      await sleep(began + at - performance.now());
      const alternatives = [{ language: 'en', text, startTime: 0, endTime: 0, confidence: 1 }];
      this.queue.put({ type: kinds.START_OF_SPEECH });
      this.queue.put({ type: kinds.INTERIM_TRANSCRIPT, alternatives });
      await sleep(300);
      this.queue.put({ type: kinds.FINAL_TRANSCRIPT, alternatives });
      this.queue.put({ type: kinds.END_OF_SPEECH });
    }
  }
}

export function silence(seconds) {
  const frame = new AudioFrame(new Int16Array(1600), 16000, 1, 1600);
  return ReadableStream.from(Array(seconds * 10).fill(frame));
}

/** Takes as long over each frame as playing it would. */
export class Loudspeaker extends voice.AudioOutput {
  paused = false;
  cleared = false;
  played = 0;

  constructor() {
    super(16000, undefined, { pause: true });
  }

  async captureFrame(frame) {
    await super.captureFrame(frame);
    if (!this.played) this.onPlaybackStarted(Date.now());
    this.played += 0.1;
    this.cleared = false;
    do await sleep(100);
    while (this.paused && !this.cleared);
  }

  flush() {
    super.flush();
    if (this.played) this.onPlaybackFinished({ playbackPosition: this.played, interrupted: false });
    this.played = 0;
  }

  clearBuffer() {
    this.cleared = true;
  }

  pause() {
    this.paused = true;
  }

  resume() {
    this.paused = false;
  }
}
