/** Moves bytes between the core's gateway client and a WebSocket. */
import { binarySender, Gateway, type GatewayAction, type SendBinary } from '../gateway.js';
import type { Settings } from '../index.js';
import { Alarm } from './alarm.js';
import type { Driver } from './driver.js';
import type { Untyped } from './hooks.js';

const GOODBYE_MS = 1000; // for the last message to reach a peer that may have stopped reading
const MAX_MESSAGE_BYTES = 4 << 20; // as aiohttp has it

/** Signs a new token each time. */
export type Endpoint = () => Promise<{
  baseUrl: string;
  headers: Record<string, string>;
  WebSocket: Untyped;
}>;

export class GatewayLink {
  readonly provider = 'livekit';
  readonly name = 'adaptive interruption';
  readonly #driver: Driver;
  readonly #endpoint: Endpoint;
  readonly #client: Gateway;
  readonly #alarm: Alarm;
  /** A connection has no socket while its token is being signed. */
  readonly #sockets = new Map<number, { socket: Untyped; sendBinary: SendBinary } | undefined>();

  constructor(driver: Driver, endpoint: Endpoint) {
    this.#driver = driver;
    this.#endpoint = endpoint;
    this.#client = new Gateway({ ...driver.settings, log: driver.call.log });
    this.#alarm = new Alarm(() => this.start());
  }

  start(): void {
    this.#send((client, t) => client.tick(t));
  }

  classify(request: number, audio: Int16Array): void {
    this.#send((client, t) => client.classify(t, { request, audio }));
  }

  configure(settings: Settings): void {
    this.#send((client, t) => client.configure(t, settings));
  }

  close(): void {
    this.#alarm.cancel();
    for (const action of this.#client.close(this.#alarm.now())) this.#moveBytes(action);
  }

  #send(event: (client: Gateway, t: number) => readonly GatewayAction[]): void {
    const driver = this.#driver;
    try {
      for (const action of event(this.#client, this.#alarm.now())) {
        if (action.type === 'up') {
          driver.send((engine, t) => engine.classifierUp(t));
        } else if (action.type === 'down') {
          driver.send((engine, t) => engine.classifierDown(t));
        } else if (action.type === 'answer') {
          const { request, interruption, probabilities, predictionMs } = action;
          driver.answer({ request, interruption, probabilities, predictionMs });
        } else {
          this.#moveBytes(action);
        }
      }
      this.#alarm.set(this.#client.nextDeadline());
    } catch (error) {
      driver.call.fail(error);
    }
  }

  #moveBytes(action: GatewayAction): void {
    if (!('connection' in action)) return;
    const { connection } = action;
    const { socket, sendBinary } = this.#sockets.get(connection) ?? {};
    if (action.type === 'connect') {
      this.#sockets.set(connection, undefined);
      this.#connect(connection).catch((error) => {
        this.#complain(error);
        this.#closed(connection);
      });
    } else if (action.type === 'send_text') {
      socket?.send(action.text);
    } else if (action.type === 'send_binary') {
      sendBinary?.(action.data, () => this.#send((client, t) => client.sent(t, { connection })));
    } else if (action.type === 'disconnect') {
      this.#sockets.delete(connection);
      socket?.close(1000);
      setTimeout(() => socket?.terminate(), GOODBYE_MS).unref();
    }
  }

  async #connect(connection: number): Promise<void> {
    const { baseUrl, headers, WebSocket } = await this.#endpoint();
    if (!this.#sockets.has(connection)) return;
    const url = `${baseUrl.replace(/^http/, 'ws')}/bargein`;
    const options = { headers, perMessageDeflate: false, maxPayload: MAX_MESSAGE_BYTES };
    const socket = new WebSocket(url, options);
    this.#sockets.set(connection, { socket, sendBinary: binarySender(socket) });
    socket.on('open', () => this.#send((client, t) => client.opened(t, { connection })));
    socket.on('message', (data: Buffer, isBinary: boolean) => {
      if (isBinary) return;
      this.#send((client, t) => client.message(t, { connection, text: data.toString() }));
    });
    socket.on('unexpected-response', (_: unknown, response: { statusCode?: number }) => {
      this.#closed(connection, response.statusCode);
      socket.terminate();
    });
    socket.on('error', (error: Error) => this.#sockets.has(connection) && this.#complain(error));
    socket.on('close', () => this.#closed(connection));
  }

  #closed(connection: number, status?: number): void {
    if (this.#sockets.delete(connection)) {
      this.#send((client, t) => client.closed(t, { connection, status }));
    }
  }

  /** Only its type: the error itself may hold the request, and so the token. */
  #complain({ code, name }: NodeJS.ErrnoException): void {
    this.#driver.call.logger.warn({}, `the gateway's socket failed with ${code ?? name}`);
  }
}
