// A real AgentSession whose models and devices do as little as they can.
import assert from 'node:assert';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { attach } from 'bargein/livekit';
import { AudioFrame, lk } from './livekit.mjs';
import { scenario } from './scenario.mjs';
import { connected, settle, wire } from './wire.mjs';

export const RATE = 24000;
export const FRAME_MS = 10;
const FRAMES_A_VAD_STEP = 3; // Silero's step is 32 ms
// A sped-up call goes on this long without its answers, as a real one does.
const LONGEST_ROUND_TRIP_MS = scenario.longest_round_trip_ms;

class Microphone extends lk.voice.AudioInput {
  frames = new ReadableStream({ start: (out) => (this.out = out) });

  get stream() {
    return this.frames;
  }
}

/** Each speech is one frame. */
class Loudspeaker extends lk.voice.AudioOutput {
  began = 0;
  seconds = 0;

  async captureFrame(frame) {
    await super.captureFrame(frame);
    if (!this.seconds) {
      this.began = Date.now();
      this.onPlaybackStarted(this.began);
    }
    this.seconds += frame.samplesPerChannel / frame.sampleRate;
  }

  flush() {
    super.flush();
    const playbackPosition = this.seconds;
    const finish = () => this.onPlaybackFinished({ playbackPosition, interrupted: false });
    if (this.seconds) setTimeout(finish, this.began + this.seconds * 1000 - Date.now());
    this.seconds = 0;
  }

  clearBuffer() {}
}

class ScriptedVAD extends lk.VAD {
  label = 'vad';
  hearsVoice = false;

  stream() {
    const stream = new ScriptedVADStream(this);
    void stream.listen();
    return stream;
  }
}

class ScriptedVADStream extends lk.VADStream {
  async listen() {
    const { START_OF_SPEECH, INFERENCE_DONE, END_OF_SPEECH } = lk.VADEventType;
    let [speaking, frames] = [false, 0];
    while (!(await this.inputReader.read()).done) {
      if (speaking !== this.vad.hearsVoice) {
        [speaking, frames] = [!speaking, 0];
        this.send(speaking ? START_OF_SPEECH : END_OF_SPEECH, speaking, 0);
      } else if (++frames % FRAMES_A_VAD_STEP === 0) {
        this.send(INFERENCE_DONE, speaking, speaking ? frames * FRAME_MS : 0);
      }
    }
  }

  send(type, speaking, speechDuration) {
    this.sendVADEvent({
      type,
      speaking,
      speechDuration,
      samplesIndex: 0,
      timestamp: Date.now(),
      silenceDuration: 0,
      frames: [],
      inferenceDuration: 0,
      rawAccumulatedSpeech: 0,
      rawAccumulatedSilence: 0,
    });
  }
}

class StubSTT extends lk.stt.STT {
  label = 'stt';
}

class Listener extends lk.voice.Agent {
  heard = '';

  async sttNode(audio) {
    const transform = (_, out) => {
      if (!this.heard) return;
      const alternatives = [{ language: 'en', text: this.heard, startTime: 0, endTime: 0 }];
      this.heard = '';
      out.enqueue({ type: lk.stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives });
    };
    return audio.pipeThrough(new TransformStream({ transform }));
  }
}

/** `idle` has no interruption model, `stock` has LiveKit's, and `bargein` is attached. */
export class Session {
  vad = new ScriptedVAD({ updateInterval: FRAME_MS * FRAMES_A_VAD_STEP });
  microphone = new Microphone();
  agent = new Listener({ instructions: '' });
  verdicts = 0;

  constructor(kind, { noise, script, seconds, advance, playout }) {
    const frameMs = (noise.length * 1000) / RATE;
    Object.assign(this, { kind, noise, seconds, advance, frameMs });
    this.events = new Map(Object.entries(script).map(([name, t]) => [(t * 1000) / frameMs, name]));
    const samples = (script.agent_end - script.agent_start) * RATE;
    this.voice = new AudioFrame(new Int16Array(samples), RATE, 1, samples);
    const plain = { mode: 'vad', minDuration: seconds * 1000 };
    this.session = new lk.voice.AgentSession({
      stt: new StubSTT({ streaming: true, interimResults: true, alignedTranscript: 'word' }),
      vad: this.vad,
      turnHandling: {
        turnDetection: 'vad',
        interruption: kind === 'idle' ? plain : { mode: 'adaptive' },
      },
      aecWarmupDuration: 0,
      userAwayTimeout: null,
    });
    this.session.input.audio = this.microphone;
    this.session.output.audio = new Loudspeaker(RATE, undefined, { pause: true });
    this.attachment = kind === 'bargein' ? attach(this.session, { playout }) : undefined;
    this.session.on('overlapping_speech', () => this.verdicts++);
  }

  start() {
    const start = () => this.session.start({ agent: this.agent, record: false });
    return this.kind === 'idle' ? start() : connected(start);
  }

  /** One round of the mixed call. The STT gives `words` as the caller stops. */
  async play(words = '') {
    let speech;
    let owedMs = 0;
    this.verdicts = 0;
    for (let index = 0; index < (this.seconds * 1000) / this.frameMs; index++) {
      const event = this.events.get(index);
      if (event === 'agent_start') {
        const audio = ReadableStream.from([this.voice]);
        speech = this.session.say('', { audio, addToChatCtx: false });
      } else if (event === 'user_start') {
        this.vad.hearsVoice = true;
      } else if (event === 'user_end') {
        [this.vad.hearsVoice, this.agent.heard] = [false, words];
      }
      this.microphone.out.enqueue(new AudioFrame(this.noise.slice(), RATE, 1, this.noise.length));
      await nextTurn();
      owedMs = wire.owed ? owedMs + this.frameMs : 0;
      if (owedMs > LONGEST_ROUND_TRIP_MS) await settle();
      this.advance(this.frameMs);
    }
    assert(speech.done() && !speech.interrupted);
    assert.equal(this.verdicts, Number(this.kind !== 'idle'));
    assert(this.attachment?.active ?? true);
  }
}
