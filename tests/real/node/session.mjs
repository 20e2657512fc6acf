// Plays one call through a LiveKit session.
import assert from 'node:assert';
import { voice } from '@livekit/agents';
import { AudioFrame } from '@livekit/rtc-node';
import { attach } from 'bargein/livekit';
import { exchange } from './call.mjs';
import { Loudspeaker, Microphone, Source } from './devices.mjs';
import { LateWhisperSTT, PiperTTS, ScriptedLLM, turnDetector } from './plugins.mjs';
import { sleep } from './virtual_time.mjs';

export async function play({ rate, frame, sttDelayMs, agentOpens, interruption, attach: options }) {
  const session = new voice.AgentSession({
    stt: new LateWhisperSTT(sttDelayMs),
    llm: new ScriptedLLM(),
    tts: new PiperTTS(rate),
    turnHandling: { turnDetection: turnDetector(), interruption },
  });
  const [source, microphone, errors] = [new Source(rate), new Microphone(), []];
  session.input.audio = microphone;
  session.output.audio = new Loudspeaker(source);
  session.on('error', (error) => errors.push(error));
  if (options) attach(session, options);

  await session.start({ agent: new voice.Agent({ instructions: '' }), record: false });
  if (agentOpens) session.generateReply();
  for (;;) {
    await sleep((frame * 1000) / rate);
    const heard = exchange(source.take(frame));
    if (!heard) break;
    microphone.push(new AudioFrame(heard, rate, 1, frame));
  }
  await session.close();
  assert.deepEqual(errors, []);
}
