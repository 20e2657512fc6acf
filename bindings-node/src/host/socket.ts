/** One WebSocket, whose news goes to a session. */
import { binarySender, type SendBinary } from '../gateway.js';
import type { Driver } from './driver.js';
import type { Untyped } from './hooks.js';

/** Where to connect, and the `ws` package's client to do it with. */
export type Address = { WebSocket: Untyped; url: string; headers: object };

const GOODBYE_MS = 1000; // for the last message to reach a peer that may have stopped reading
const MAX_MESSAGE_BYTES = 4 << 20; // as aiohttp has it

export class Socket {
  /** There is none until the address is known. */
  #socket: Untyped;
  #sendBinary?: SendBinary;
  #isClosed = false;

  constructor(
    private readonly driver: Driver,
    private readonly connection: number,
    private readonly warn: (message: string) => void,
  ) {}

  open(address: Promise<Address>): this {
    address.then((found) => this.#connect(found)).catch((error) => this.#failed(error));
    return this;
  }

  send(data: string | Buffer): void {
    const sent = () => this.driver.send('socketSent', { connection: this.connection });
    if (typeof data === 'string') this.#socket?.send(data);
    else this.#sendBinary?.(data, sent);
  }

  close(): void {
    this.#isClosed = true;
    this.#socket?.close(1000);
    setTimeout(() => this.#socket?.terminate(), GOODBYE_MS).unref();
  }

  #connect({ WebSocket, url, headers }: Address): void {
    const { driver, connection } = this;
    if (this.#isClosed) return;
    const options = { headers, perMessageDeflate: false, maxPayload: MAX_MESSAGE_BYTES };
    this.#socket = new WebSocket(url, options)
      .on('open', () => driver.send('socketOpened', { connection }))
      .on('message', (data: Buffer, isBinary: boolean) => {
        if (!isBinary) driver.send('socketMessage', { connection, text: data.toString() });
      })
      .on('unexpected-response', (_: unknown, response: { statusCode?: number }) => {
        this.#closed(response.statusCode);
        this.#socket.terminate();
      })
      .on('error', (error: Error) => this.#failed(error))
      .on('close', () => this.#closed());
    this.#sendBinary = binarySender(this.#socket);
  }

  #closed(status?: number): void {
    if (!this.#isClosed) this.driver.send('socketClosed', { connection: this.connection, status });
    this.#isClosed = true;
  }

  /** Only its type is logged: the error itself may hold the request, and so the token. */
  #failed({ code, name }: NodeJS.ErrnoException): void {
    if (!this.#isClosed) this.warn(`the gateway's socket failed with ${code ?? name}`);
    this.#closed();
  }
}
