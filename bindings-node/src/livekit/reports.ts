/** Verdicts, as the events, metrics and span attributes that applications know. */
import type { Verdict } from '../index.js';
import type { Driver } from './driver.js';
import type { Span } from './framework.js';
import type { Activity } from './private.js';

export class Reports {
  #unmarkedSpan?: Span;

  userStart(span: Span | undefined): void {
    this.#unmarkedSpan = span;
  }

  /** The caller's span ends now, which may be before the verdict. */
  overlapEnd(): void {
    this.#markSpan({ 'lk.is_interruption': 'false' });
  }

  verdict(verdict: Verdict, activity: Activity, driver: Driver): void {
    const epoch = driver.epoch();
    const event = {
      type: 'overlapping_speech',
      isInterruption: verdict.kind === 'interruption',
      agentEnded: verdict.kind === 'inconclusive', // the framework's mark for that
      overlapStartedAt: Math.round(epoch + verdict.startMs),
      detectedAt: Math.round(epoch + verdict.endMs),
      totalDurationInS: verdict.roundTripMs / 1000,
      predictionDurationInS: verdict.predictionMs / 1000,
      detectionDelayInS: verdict.detectionDelayMs / 1000,
      speechInput: driver.takeWindow(verdict.request),
      probabilities: verdict.request ? [...verdict.probabilities] : undefined,
      probability: verdict.probability,
      numRequests: verdict.requests,
    };
    if (event.isInterruption) {
      this.#markSpan({
        'lk.is_interruption': 'true',
        'lk.interruption.probability': event.probability,
        'lk.interruption.total_duration': event.totalDurationInS,
        'lk.interruption.prediction_duration': event.predictionDurationInS,
        'lk.interruption.detection_delay': event.detectionDelayInS,
      });
    }
    activity.report(event, {
      type: 'interruption_metrics',
      timestamp: event.detectedAt,
      totalDuration: verdict.roundTripMs,
      predictionDuration: verdict.predictionMs,
      detectionDelay: verdict.detectionDelayMs,
      numInterruptions: Number(event.isInterruption),
      numBackchannels: Number(verdict.kind === 'backchannel'),
      numRequests: event.numRequests,
      metadata: {
        modelName: driver.classifier?.name ?? 'builtin interruption',
        modelProvider: driver.classifier?.provider ?? 'bargein',
      },
    });
  }

  #markSpan(attributes: Record<string, string | number>): void {
    if (this.#unmarkedSpan?.isRecording()) this.#unmarkedSpan.setAttributes(attributes);
    this.#unmarkedSpan = undefined;
  }
}
