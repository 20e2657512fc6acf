/**
 * A client must mask all that it sends (RFC 6455, section 5.3). `ws` does so a byte at a time, into
 * a new buffer, and for a window of audio that is half the cost of a request. So binary messages
 * are framed here, and `ws` does the rest.
 */
import { randomInt } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { giveBack, isFromTakeBuffer } from './message-buffers.js';

/** The part of a `ws` client that is used. */
export interface WsClient {
  readonly OPEN: number;
  readonly readyState: number;
  once(event: 'upgrade', listener: (response: IncomingMessage) => void): unknown;
  send(data: Buffer, sent: () => void): void;
}

/** Calls `sent` when the socket has taken `data`, or has failed. */
export type SendBinary = (data: Buffer, sent: () => void) => void;

const WHOLE_BINARY_MESSAGE = 0x82;
const MASKED = 0x80;
const KEY_BYTES = 4;
const [LENGTH_IN_2_BYTES, LENGTH_IN_8_BYTES] = [126, 127];

/**
 * A cheaper `client.send` for the `data` of `send_binary` actions. It overwrites each `data`, so do
 * not read one after sending it. Call this before the client opens.
 */
export function binarySender(client: WsClient): SendBinary {
  let connection: Socket | undefined;
  client.once('upgrade', ({ socket }) => {
    connection = socket;
  });
  return (data, sent) => {
    if (connection === undefined || client.readyState !== client.OPEN || !isFromTakeBuffer(data)) {
      return client.send(data, sent);
    }
    const key = randomInt(2 ** 32);
    mask(data, key);
    // `ws` also writes each frame in one go, so its frames and these cannot get mixed.
    connection.cork();
    connection.write(header(data.length, key));
    connection.write(data, () => {
      giveBack(data);
      sent();
    });
    connection.uncork();
  };
}

function header(length: number, key: number): Buffer {
  const extra = length > 0xffff ? 8 : length >= LENGTH_IN_2_BYTES ? 2 : 0;
  const bytes = Buffer.allocUnsafe(2 + extra + KEY_BYTES);
  bytes[0] = WHOLE_BINARY_MESSAGE;
  bytes[1] = MASKED | { 0: length, 2: LENGTH_IN_2_BYTES, 8: LENGTH_IN_8_BYTES }[extra];
  if (extra === 2) bytes.writeUInt16BE(length, 2);
  if (extra === 8) bytes.writeBigUInt64BE(BigInt(length), 2);
  bytes.writeUInt32LE(key, 2 + extra);
  return bytes;
}

function mask(data: Buffer, key: number): void {
  const view = new DataView(data.buffer, 0, data.length);
  const wholeWords = data.length - (data.length % KEY_BYTES);
  for (let at = 0; at < wholeWords; at += KEY_BYTES) {
    view.setInt32(at, view.getInt32(at, true) ^ key, true);
  }
  for (let at = wholeWords; at < data.length; at++) {
    view.setUint8(at, view.getUint8(at) ^ (key >>> (8 * (at - wholeWords))));
  }
}
