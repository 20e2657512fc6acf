/** The agent's options, as engine settings. */
import type { Settings } from '../index.js';
import type { Session } from './framework.js';
import type { Model } from './model.js';
import type { Activity } from './private.js';

/** What the application gave to `attach`. */
export interface Options {
  readonly settings: Settings;
  readonly model?: Model;
  readonly record?: string;
  readonly recordAudio?: boolean;
}

export function settingsFor(session: Session, activity: Activity): Settings {
  const shared = session.sessionOptions.turnHandling.interruption;
  const own = activity.agent.turnHandling?.interruption ?? {};
  // Only for the timeout does an explicit `undefined` mean something: no pausing.
  const timeout = { ...shared, ...own }.falseInterruptionTimeout;
  const boundary = { ...shared, ...own }.backchannelBoundary ?? 0;
  const [start, end] = typeof boundary === 'number' ? [boundary, boundary] : boundary;
  const output = session.output.audioEnabled ? session.output.audio : null;
  const resumes = own.resumeFalseInterruption ?? shared.resumeFalseInterruption;
  return {
    classifier: classifier(activity, [shared.mode, own.mode]),
    hasStt: activity.hasStt,
    canPause: Boolean(resumes && typeof timeout === 'number' && output?.canPause),
    falseInterruptionTimeoutMs: timeout ?? 0,
    minDurationMs: own.minDuration ?? shared.minDuration,
    // Answering-machine detection must get every turn, however short.
    minWords: session.amd ? 0 : (own.minWords ?? shared.minWords),
    boundaryStartMs: start,
    boundaryEndMs: end,
    echoWarmupMs: session.sessionOptions.aecWarmupDuration ?? 0,
  };
}

function classifier(activity: Activity, modes: unknown[]): Settings['classifier'] {
  if (activity.endpoint) return 'external';
  // With no VAD the framework goes by interim transcripts, which `duration` does not heed.
  return modes.includes('vad') && activity.hasVad ? 'duration' : 'builtin';
}
