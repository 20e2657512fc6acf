// An agent that talks on through "mm-hm" and stops for a question. It needs no keys.
//
// usage: node examples/livekit/agent.mjs
import { initializeLogger, voice } from '@livekit/agents';
import { attach } from 'bargein/livekit';
import { Loudspeaker, ScriptedCaller, silence } from './offline.mjs';

initializeLogger({ pretty: true, level: 'error' });

const caller = new ScriptedCaller([
  [500, 'mm-hm'],
  [2500, 'which Tuesday'],
]);
const session = new voice.AgentSession({
  stt: caller,
  vad: null,
  turnHandling: { turnDetection: 'stt' },
  aecWarmupDuration: 0,
});
session.output.audio = new Loudspeaker();

const handle = attach(session);
handle.onAction((action) => console.log(`${action.type}: ${action.reason}`));

await session.start({ agent: new voice.Agent({ instructions: '' }) });
const speech = session.say('Your parcel arrives on Tuesday, between...', { audio: silence(30) });
await speech.waitForPlayout();
console.log(`interrupted: ${speech.interrupted}`);
await session.close();
