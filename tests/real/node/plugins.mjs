// The call's models as LiveKit plugins.
import { AudioByteStream, inference, llm, mergeFrames, stt, tts } from '@livekit/agents';
import { respond, speak, transcribe } from './call.mjs';
import { models, sleep } from './virtual_time.mjs';

/** It cannot stream, so the session feeds it whole utterances through its `StreamAdapter`. */
export class LateWhisperSTT extends stt.STT {
  label = 'whisper';

  constructor(delayMs) {
    super({ streaming: false, interimResults: false });
    this.delayMs = delayMs;
  }

  async _recognize(frames) {
    const text = transcribe(mergeFrames(frames).data);
    await sleep(this.delayMs);
    const heard = { text, language: 'en', startTime: 0, endTime: 0, confidence: 0 };
    return { type: stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives: [heard] };
  }
}

export class ScriptedLLM extends llm.LLM {
  label() {
    return 'script';
  }

  chat(request) {
    return new Reply(this, request);
  }
}

class Reply extends llm.LLMStream {
  async run() {
    const turns = this.chatCtx.items.filter((item) => item.role === 'user');
    const content = respond(turns.map((turn) => turn.textContent));
    this.queue.put({ id: 'reply', delta: { role: 'assistant', content } });
  }
}

export class PiperTTS extends tts.TTS {
  label = 'piper';

  constructor(rate) {
    super(rate, 1, { streaming: false });
  }

  synthesize(text, ...options) {
    return Object.assign(new Sentence(text, this, ...options), { rate: this.sampleRate });
  }
}

class Sentence extends tts.ChunkedStream {
  label = 'piper';

  async run() {
    // Frames of 50 ms, which Python's room output makes for itself.
    const cutter = new AudioByteStream(this.rate, 1, this.rate / 20);
    const frames = [...cutter.write(speak(this.inputText).buffer), ...cutter.flush()];
    for (const frame of frames) {
      this.queue.put({ requestId: 'piper', segmentId: '', frame, final: frame === frames.at(-1) });
    }
  }
}

/** LiveKit's default detector. In Node it needs a job's inference process, so this plays that. */
export function turnDetector() {
  const doInference = async (_, { pcm }) => {
    const samples = new Int16Array(new Uint8Array(Buffer.from(pcm, 'base64')).buffer);
    return { probability: await models.predict(samples), inferenceDurationMs: 0 };
  };
  return new inference.TurnDetector({ executor: { doInference } });
}
