/** One WebSocket to LiveKit's gateway. */
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { binarySender, type SendBinary } from '../gateway.js';
import type { Driver } from '../host/driver.js';
import type { Untyped } from './hooks.js';
import { type Logger, pathOf } from './release.js';

const GOODBYE_MS = 1000; // for the last message to reach a peer that may have stopped reading
const MAX_MESSAGE_BYTES = 4 << 20; // as aiohttp has it

export class Socket {
  /** There is none while the token is being signed. */
  #socket: Untyped;
  #sendBinary?: SendBinary;
  #isClosed = false;

  constructor(
    private readonly driver: Driver,
    private readonly connection: number,
    private readonly logger: Logger,
  ) {}

  open(detector: Untyped, session: object): this {
    this.#connect(detector.options, session).catch((error) => this.#failed(error));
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

  async #connect({ baseUrl, apiKey, apiSecret }: Untyped, session: object): Promise<void> {
    const { driver, connection } = this;
    const { buildMetadataHeaders, createAccessToken } = await load('inference/utils', session);
    const token = await createAccessToken(apiKey, apiSecret);
    if (this.#isClosed) return;
    const headers = { ...buildMetadataHeaders(), Authorization: `Bearer ${token}` };
    const options = { headers, perMessageDeflate: false, maxPayload: MAX_MESSAGE_BYTES };
    const WebSocket = createRequire(pathOf('index.cjs'))('ws');
    this.#socket = new WebSocket(`${baseUrl.replace(/^http/, 'ws')}/bargein`, options)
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
    if (!this.#isClosed) this.logger.warn({}, `the gateway's socket failed with ${code ?? name}`);
    this.#closed();
  }
}

/** One of LiveKit's modules, from the build (ESM or CommonJS) that made `session`. */
async function load(module: string, session: object): Promise<Untyped> {
  const commonJs = require.cache[pathOf('voice/agent_session.cjs')]?.exports.AgentSession;
  return commonJs && session instanceof commonJs
    ? require(pathOf(`${module}.cjs`))
    : import(pathToFileURL(pathOf(`${module}.js`)).href);
}
