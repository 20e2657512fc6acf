// Plays the calls that play_node.py sends, one after another.
import { hangUp, receive } from './call.mjs';
import { run } from './virtual_time.mjs';

// Loaded only now, so that they find the virtual clock in place.
const { initializeLogger } = await import('@livekit/agents');
const { play } = await import('./session.mjs');

initializeLogger({ pretty: false, level: 'error' });
for (let brief = receive(); brief; brief = receive()) {
  await run(play(brief));
  hangUp();
}
process.exit(0);
