import { type LinkHandle, native } from './native.js';
import { type LogCallback, reported } from './report.js';
import type { Options, Settings } from './settings.js';

/** Something to do with the socket, or to pass on to the engine. */
export type GatewayAction =
  /** Open a WebSocket, with a fresh token, and report on it under this number. */
  | { type: 'connect'; connection: number }
  | { type: 'send_text'; connection: number; text: string }
  /** Send this, and call `sent` when the socket has taken it. */
  | { type: 'send_binary'; connection: number; data: Buffer }
  /** Close the socket, or give up opening it. */
  | { type: 'disconnect'; connection: number }
  /** Call the engine's `classifierUp`. */
  | { type: 'up' }
  /** Call the engine's `classifierDown`. */
  | { type: 'down'; reason: string; retry: boolean }
  /** Pass its fields to the engine's `classifierResult`. */
  | {
      type: 'answer';
      request: number;
      interruption: boolean;
      probabilities: number[];
      predictionMs: number;
    };

/**
 * A client for LiveKit's hosted classifier. It decides; its host owns the socket. Give it the
 * engine's settings and clock.
 */
export class Gateway {
  private readonly handle: LinkHandle;
  private readonly log: LogCallback | undefined;

  constructor({ log, ...settings }: Options = {}) {
    this.log = log;
    this.handle = reported(log, () => native.createGateway(settings));
  }

  /** The WebSocket handshake succeeded. */
  opened(tMs: number, fields: { connection: number }): GatewayAction[] {
    return this.send(tMs, 'opened', fields);
  }

  /** A text message came. One that cannot be read is logged and skipped. */
  message(tMs: number, fields: { connection: number; text: string }): GatewayAction[] {
    return this.send(tMs, 'message', fields);
  }

  /** The socket has taken the last binary message. */
  sent(tMs: number, fields: { connection: number }): GatewayAction[] {
    return this.send(tMs, 'sent', fields);
  }

  /** The socket closed or never opened. `status` is the HTTP status of a refusal. */
  closed(tMs: number, fields: { connection: number; status?: number }): GatewayAction[] {
    return this.send(tMs, 'closed', fields);
  }

  /** The engine's `classify` action. */
  classify(tMs: number, fields: { request: number; audio: Int16Array }): GatewayAction[] {
    return this.send(tMs, 'classify', fields);
  }

  /** New settings. A change to `threshold` or `minInterruptionMs` reconnects. */
  configure(tMs: number, settings: Settings): GatewayAction[] {
    return this.send(tMs, 'configure', settings);
  }

  /** Fires the deadline if it is due. The first one connects. */
  tick(tMs: number): GatewayAction[] {
    return this.send(tMs, 'tick');
  }

  /** The call is over. Later events do nothing. */
  close(tMs: number): GatewayAction[] {
    return this.send(tMs, 'close');
  }

  /** When to call `tick`, if nothing else happens first. */
  nextDeadline(): number | null {
    return native.gatewayDeadline(this.handle);
  }

  private send(tMs: number, event: string, fields?: object): GatewayAction[] {
    return reported(this.log, () => native.sendToGateway(this.handle, tMs, event, fields));
  }
}
