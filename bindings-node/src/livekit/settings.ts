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
    hasInterims: activity.hasInterims,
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

/** What to change, if the agent's options leave the engine little or nothing to do. */
export function adviceFor(activity: Activity, settings: Settings, chosen: Settings) {
  if (activity.isManual) {
    return 'nothing to do while turns are manual; set turnDetection to "vad" or a model';
  }
  if (!activity.takesTurns) {
    return 'nothing to do while the realtime model takes the turns; turn its detection off';
  }
  if (!activity.allowsInterruptions) {
    return 'nothing to do while interruptions are disabled; set the option enabled to true';
  }
  if (settings.classifier === 'duration' && !chosen.classifier) {
    return 'little to do in mode "vad", where any sound interrupts; leave the mode unset';
  }
  if (!activity.hasVad) {
    return 'little to do with no VAD, as only words can stop the agent; give the session a vad';
  }
  if (!settings.hasStt && settings.classifier === 'builtin') {
    return 'little to do with no words to judge; give the session an stt, or pass a classifier';
  }
}
