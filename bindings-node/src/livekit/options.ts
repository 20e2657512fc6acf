/** What an agent's options mean for the engine. An *activity* is one agent's time on the call. */

import type { Untyped } from '../host/hooks.js';
import type { Model } from '../host/model.js';
import type { Settings } from '../index.js';

const detectors = new WeakMap<object, Untyped>();

/** What the application gave to `attach`. */
export interface Options {
  readonly settings: Settings;
  readonly model?: Model;
  readonly record?: string;
  readonly recordAudio?: boolean;
}

/** Whether the framework does, and not a realtime model or the application. */
export function takesTurns(activity: Untyped): boolean {
  const elsewhere = ['manual', 'realtime_llm'].includes(activity.turnDetectionMode);
  return !elsewhere && !activity.llm?.capabilities?.turnDetection;
}

export function settingsFor(activity: Untyped, hasGateway: boolean): Settings {
  const { agentSession: session, stt } = activity;
  const shared = session.sessionOptions.turnHandling.interruption;
  const own = activity.agent.turnHandling?.interruption ?? {};
  // Only for the timeout does an explicit `undefined` mean something: no pausing.
  const timeout = { ...shared, ...own }.falseInterruptionTimeout;
  const boundary = { ...shared, ...own }.backchannelBoundary ?? 0;
  const [start, end] = typeof boundary === 'number' ? [boundary, boundary] : boundary;
  const output = session.output.audioEnabled ? session.output.audio : null;
  const resumes = own.resumeFalseInterruption ?? shared.resumeFalseInterruption;
  // With no VAD the framework goes by interim transcripts, which `duration` does not heed.
  const local = [shared.mode, own.mode].includes('vad') && activity.vad ? 'duration' : 'builtin';
  return {
    classifier: hasGateway ? 'external' : local,
    hasStt: stt !== undefined,
    // Such a model gives no words in time, and length alone would lose a short "no".
    ears: !stt && 'turnDetection' in (activity.llm?.capabilities ?? {}),
    hasInterims: !stt || Boolean(stt.capabilities.streaming && stt.capabilities.interimResults),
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

/** What to change, if the agent's options leave the engine little or nothing to do. */
export function adviceFor(activity: Untyped, settings: Settings, chosen: Settings) {
  if (activity.turnDetectionMode === 'manual') {
    return 'nothing to do while turns are manual; set turnDetection to "vad" or a model';
  } else if (!takesTurns(activity)) {
    return 'nothing to do while the realtime model takes the turns; give it turnDetection: null';
  } else if (!activity.allowInterruptions) {
    return 'nothing to do while interruptions are disabled; set the option enabled to true';
  } else if (settings.classifier === 'duration' && !chosen.classifier) {
    return 'little to do in mode "vad", where any sound interrupts; leave the mode unset';
  } else if (!activity.vad) {
    return 'little to do with no VAD, as only words can stop the agent; give the session a vad';
  } else if (!settings.hasStt && !settings.ears && settings.classifier === 'builtin') {
    return 'little to do with no words to judge; give the session an stt, or turn ears on';
  }
}

/** Switches the stock detector off. It has not connected yet, and tells where the gateway is. */
export function takeDetector(activity: Untyped): Untyped {
  if (!detectors.has(activity)) {
    detectors.set(activity, activity.interruptionDetector ?? detectorDespiteLimits(activity));
    activity.interruptionDetector = undefined;
    activity.isInterruptionDetectionEnabled = false;
  }
  return detectors.get(activity);
}

/**
 * The stock choice of detector for an STT with no timestamps, which the engine does not need, and
 * for when the application stops taking the turns itself.
 */
function detectorDespiteLimits(activity: Untyped): Untyped {
  const able = activity.stt?.capabilities;
  const isLimited = able && !(able.streaming && able.alignedTranscript);
  if (!isLimited && activity.turnDetectionMode !== 'manual') return undefined;
  const stt = able && { capabilities: { streaming: true, alignedTranscript: 'word' } };
  const view = Object.create(activity, {
    stt: { value: stt },
    turnDetection: { value: undefined },
  });
  return view.resolveInterruptionDetector();
}
