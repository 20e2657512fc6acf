// The part of the call that is in view, and the cursor in it.

const MIN_SPAN_MS = 500;

const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

export class View {
  cursor = 0;
  selected = null;

  constructor(length, onChange) {
    this.length = length;
    this.onChange = onChange;
    this.from = 0;
    this.span = length;
  }

  get to() {
    return this.from + this.span;
  }

  show(from, span = this.span) {
    this.span = clamp(span, MIN_SPAN_MS, this.length);
    this.from = clamp(from, 0, this.length - this.span);
    this.onChange();
  }

  centre(t, span = this.span) {
    this.show(t - span / 2, span);
  }

  /** Zooms so that `anchor` stays where it is on the screen. */
  zoom(factor, anchor = this.has(this.cursor) ? this.cursor : this.from + this.span / 2) {
    const span = clamp(this.span / factor, MIN_SPAN_MS, this.length);
    this.show(anchor - ((anchor - this.from) * span) / this.span, span);
  }

  moveCursor(t) {
    this.cursor = clamp(t, 0, this.length);
    this.show(this.has(this.cursor) ? this.from : this.cursor - this.span / 10);
  }

  has(t) {
    return this.from <= t && t <= this.to;
  }
}
