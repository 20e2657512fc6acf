/** Hands a LiveKit agent's interruption handling to the engine: `attach(session)`. */
import { type Action, Engine, type Settings } from '../index.js';
import type { Model } from './model.js';
import { checkRelease, watchSession } from './private.js';

export type { Model };

/** Engine settings, which win over the agent's own options, and these. */
export interface AttachOptions extends Omit<Settings, 'classifier'> {
  /**
   * The engine setting, or your own model: a sync or async function from a window of 16 kHz samples
   * to a probability. By default it follows the agent's configuration.
   */
  classifier?: Settings['classifier'] | Model;
  /** A folder in which to write the call's log. */
  record?: string;
  /** Whether to record the caller's audio beside the log. */
  recordAudio?: boolean;
}

/** The engine's hold on one session, as `attach` returns it. */
export interface Attachment {
  /**
   * Whether the engine is deciding now. It is not before the start, after the close, after a
   * failure, or while a realtime model or the application takes the turns.
   */
  readonly active: boolean;
  /** Calls `listener`, sync or async, with each action. Returns a way to stop that. */
  onAction(listener: (action: Action) => void): () => void;
  /** Changes engine settings for the rest of the session. A refusal changes nothing. */
  configure(settings: Settings): void;
}

/**
 * Lets the engine decide when the agents of an `AgentSession` pause, resume and stop.
 *
 * Call it once, before `session.start()`. It throws if this release of `@livekit/agents` is not
 * supported.
 */
export function attach(
  // Not LiveKit's class: the ESM and CommonJS declarations of it do not fit each other.
  session: { readonly agentState: string },
  { classifier, record, recordAudio, ...rest }: AttachOptions = {},
): Attachment {
  checkRelease();
  const model = typeof classifier === 'function' ? classifier : undefined;
  const settings = given({
    ...rest,
    classifier: typeof classifier === 'function' ? 'external' : classifier,
  });
  // Refuses a bad setting here, and not once a caller is on the line.
  new Engine(settings).configure(0, settings);
  const call = watchSession(session, { settings, model, record, recordAudio });
  return {
    get active() {
      return call.steering;
    },
    onAction(listener) {
      call.listeners.add(listener);
      return () => void call.listeners.delete(listener);
    },
    configure(changes) {
      new Engine(settings).configure(0, changes);
      Object.assign(settings, given(changes));
      call.refresh();
    },
  };
}

/** An `undefined` must not hide the agent's own option. */
function given(settings: Settings): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}
