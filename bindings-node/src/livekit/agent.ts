/** What is changed on the application's own agent while it is on the call. */
import type { Agent, AgentText } from './framework.js';
import { wrap } from './hooks.js';

/** Taps the agent's text. Calling the result undoes that. */
export function borrow(agent: Agent, onText: (text: string) => void): () => void {
  const { transcriptionNode } = agent;
  const note = (piece: string | { text: string }) =>
    onText(typeof piece === 'string' ? piece : piece.text);
  wrap(agent, 'transcriptionNode', (node, text: AgentText, modelSettings) => {
    // The framework passes streams. Anything else is the application calling its own node.
    if (!(text instanceof ReadableStream)) return node(text, modelSettings);
    const tap = new TransformStream({
      transform(piece, out) {
        note(piece);
        out.enqueue(piece);
      },
    });
    return node(text.pipeThrough(tap), modelSettings);
  });
  return () => Object.assign(agent, { transcriptionNode });
}
