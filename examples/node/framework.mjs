// All of a small framework's interruption handling, as docs/maintainers.md explains it.

const ENDPOINTING_MS = 500;

/**
 * Takes what the VAD, the STT and the TTS give, and calls `emit` with the agent's events.
 *
 * `driver` is a `Driver` of `bargein/aio`. `speaker` has `play(audio, rate)`, and `finish(isCut)`,
 * which resolves once all that it was given has played.
 */
export class Conversation {
  speeches = []; // the first has the output
  number = 0; // and this number
  lastId = 0;
  held = new Map();
  words = [];
  quietSinceMs = 0;

  constructor(driver, speaker, emit) {
    Object.assign(this, { driver, speaker, emit, send: driver.send.bind(driver) });
  }

  /** By its `text`, the engine knows that a "yes" answers a question. */
  say({ audio, rate, text, interruptible = true }) {
    if (this.speeches.push({ audio, rate, text, interruptible }) === 1) this.beginSpeech();
  }

  beginSpeech() {
    const [{ audio, rate, text, interruptible }, speech] = [this.speeches[0], ++this.number];
    this.send('openOutput');
    this.send('stepStart', { speech, interruptible });
    this.send('agentText', { speech, text });
    this.send('say', { speech, audio, rate });
    this.send('finish', { speech });
  }

  /** The application's own stop. */
  interrupt() {
    this.send('speechCut', { speech: this.number });
    this.send('clear');
  }

  onSpeechStart(agoMs) {
    this.quietSinceMs = undefined;
    this.send('userStart', { agoMs });
    clearTimeout(this.deciding);
    this.send('turnDecline');
  }

  onVoice(voiced) {
    this.send('voice', { voiced });
  }

  onSpeechEnd(agoMs) {
    this.quietSinceMs = this.driver.now() - agoMs;
    this.send('userEnd', { agoMs });
    this.weighTurn();
  }

  onTranscript(text, isFinal, details) {
    this.held.set(++this.lastId, { text, isFinal });
    this.send('transcript', { id: this.lastId, text, isFinal, ...details });
  }

  weighTurn() {
    if (this.words.length === 0 || this.quietSinceMs === undefined) return;
    clearTimeout(this.deciding);
    this.send('turnPending');
    const waitMs = Math.max(0, this.quietSinceMs + ENDPOINTING_MS - this.driver.now());
    this.deciding = setTimeout(() => this.commitTurn(), waitMs);
  }

  commitTurn() {
    this.send('turnCommit');
    this.emit('user_turn', this.words.splice(0).join(' '));
  }

  /** Carries out commands until the driver is closed. */
  async run() {
    for await (const reply of this.driver) {
      const [{ type }, held] = [reply, this.held.get(reply.transcript)];
      if (type === 'play_audio') this.play(reply);
      else if (type === 'end_audio') void this.endSpeech(reply.isCut);
      else if (type === 'cut') this.send('clear');
      else if (type === 'make_final') held.isFinal = true;
      else if (type === 'deliver') this.deliver(held);
      else if (type === 'show_state') this.showState(reply.speaking);
      else if (type === 'report_overlap') this.emit('overlapping_speech', reply);
      else if (type === 'report_error') this.emit('error', reply);
      if (type === 'dismiss_pause' && reply.wasHeard) this.emit('agent_false_interruption', reply);
      if (type === 'deliver' || type === 'forget') this.held.delete(reply.transcript);
    }
  }

  deliver({ text, isFinal }) {
    if (!isFinal || !text) return;
    this.words.push(text);
    this.weighTurn();
  }

  showState(isSpeaking) {
    this.emit('agent_state', isSpeaking ? 'speaking' : 'listening');
  }

  play({ audio, rate }) {
    this.speaker.play(audio, rate);
    if (!this.speeches[0].hasBegun) {
      this.speeches[0].hasBegun = true;
      this.send('playoutStart', { speech: this.number });
      this.showState(true);
    }
    this.send('outputReady');
  }

  async endSpeech(isCut) {
    await this.speaker.finish(isCut);
    this.speeches.shift();
    this.showState(false);
    this.send('outputReady');
    if (this.speeches.length > 0) this.send('speechFollows');
    this.send('speechEnd', { speech: this.number });
    if (this.speeches.length > 0) this.beginSpeech();
  }
}
