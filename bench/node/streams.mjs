// LiveKit's stream and a bare bargein host, each with its own socket, behind one interface.
import assert from 'node:assert';
import { Engine } from 'bargein';
import { binarySender, Gateway } from 'bargein/gateway';
import { AdaptiveInterruptionDetector, InterruptionStreamSentinel as Mark } from './livekit.mjs';
import { connected, WebSocket } from './wire.mjs';

const GATEWAY_URL = process.env.LIVEKIT_INFERENCE_URL;

/** Takes the same calls and does nothing: the cost of the feeding loop. */
class Idle {
  open() {}
  event() {}
  push() {}

  /** Only bargein reads µ-law. The others get it decoded, at no cost to them. */
  pushMulaw(t, frame) {
    this.push(t, frame);
  }
}

class Stock extends Idle {
  open() {
    return connected(() => {
      this.stream = new AdaptiveInterruptionDetector({ baseUrl: GATEWAY_URL }).createStream();
      void this.stream.stream().pipeTo(new WritableStream());
    });
  }

  event(_, name) {
    const marks = {
      agent_start: Mark.agentSpeechStarted(),
      user_start: Mark.overlapSpeechStarted(0, Date.now()),
      user_end: Mark.overlapSpeechEnded(Date.now()),
      agent_end: Mark.agentSpeechEnded(),
    };
    void this.stream.pushFrame(marks[name]);
  }

  push(_, frame) {
    void this.stream.pushFrame(frame);
  }
}

class Bargein extends Idle {
  engine = new Engine({ classifier: 'external' });
  gateway = new Gateway();
  speech = 0;
  t = 0;

  open() {
    return connected(() => {
      this.gateway.tick(0);
      this.socket = new WebSocket(`${GATEWAY_URL}/bargein`, { perMessageDeflate: false });
      this.sendBinary = binarySender(this.socket);
      this.socket.on('open', () =>
        this.socket.send(this.gateway.opened(0, { connection: 1 })[0].text),
      );
      this.socket.on('message', (data) => this.read(data.toString()));
    });
  }

  event(t, name) {
    if (name === 'agent_start') this.engine.playoutStart(t, { speech: ++this.speech });
    else if (name === 'user_start') this.engine.userStart(t);
    else if (name === 'user_end') this.engine.userEnd(t);
    else this.engine.speechEnd(t, { speech: this.speech });
  }

  push(t, { data, sampleRate, channels }) {
    const actions = this.engine.pushAudio(t, data, sampleRate, channels);
    if (actions.length > 0) this.ask(t, actions);
  }

  pushMulaw(t, _, codes) {
    const actions = this.engine.pushAudio(t, codes, 8000, 1, 'mulaw');
    if (actions.length > 0) this.ask(t, actions);
  }

  ask(t, actions) {
    this.t = t;
    for (const { type, request, audio } of actions) {
      if (type === 'verdict') continue;
      assert.equal(type, 'classify');
      const [{ data }] = this.gateway.classify(t, { request, audio });
      this.sendBinary(data, () => this.gateway.sent(this.t, { connection: 1 }));
    }
  }

  read(text) {
    for (const action of this.gateway.message(this.t, { connection: 1, text })) {
      const { type, request, interruption, probabilities, predictionMs } = action;
      if (type === 'up') this.engine.classifierUp(this.t);
      else
        this.engine.classifierResult(this.t, {
          request,
          interruption,
          probabilities,
          predictionMs,
        });
    }
  }
}

export const STREAMS = { idle: Idle, stock: Stock, bargein: Bargein };
