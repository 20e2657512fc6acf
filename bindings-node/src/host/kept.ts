/** The caller's frames between a session's `hold_audio` and its `hand_over`. */
const MOST_FRAMES = 12_000; // two minutes of the shortest

export class KeptAudio<Frame> {
  readonly #frames: [number, Frame][] = [];

  add(tMs: number, frame: Frame): void {
    if (this.#frames.push([tMs, frame]) > MOST_FRAMES) this.#frames.shift();
  }

  take(sinceMs: number): Frame[] {
    return this.#frames.splice(0).flatMap(([tMs, frame]) => (tMs >= sinceMs ? [frame] : []));
  }
}
