// The frames that `binarySender` writes, as a real WebSocket server reads them.
import assert from 'node:assert/strict';
import { on, once } from 'node:events';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { Session } from 'bargein';
import { binarySender, Gateway } from 'bargein/gateway';

const { WebSocket, WebSocketServer } = createRequire(import.meta.resolve('@livekit/agents'))('ws');

async function connect(t) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  const sendBinary = binarySender(client);
  const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'open')]);
  t.after(() => {
    peer.terminate();
    server.close();
  });
  const messages = on(peer, 'message');
  return {
    client,
    peer,
    send: (data) => new Promise((resolve) => sendBinary(data, resolve)),
    receive: async () => (await messages.next()).value[0],
  };
}

/** The message for a window of this many samples, from a link of its own. */
function message(samples) {
  const [link, connection] = [new Gateway({ threshold: 0.5 }), 1];
  link.tick(0);
  link.opened(0, { connection });
  link.message(0, { connection, text: '{"type":"session.created"}' });
  const audio = Int16Array.from({ length: samples }, (_, n) => n * n + samples);
  return link.classify(0, { request: 1, audio })[0].data;
}

test('a message arrives whole at each size where its framing changes', async (t) => {
  const { send, receive } = await connect(t);
  for (const samples of [0, 1, 58, 59, 60, 32_763, 32_764, 48_000, 47_999, 3]) {
    const data = message(samples);
    const expected = Buffer.from(data);
    assert.equal(expected.length, 8 + 2 * samples);
    await send(data);
    assert.deepEqual(await receive(), expected);
  }
});

test('each message has a mask of its own, and its memory is used again', async (t) => {
  const { send } = await connect(t);
  const [masked, memory] = [new Set(), new Set()];
  for (let count = 0; count < 4; count++) {
    const data = message(4);
    await send(data);
    masked.add(data.toString('hex'));
    memory.add(data.buffer);
  }
  assert.deepEqual([masked.size, memory.size], [4, 1]);
});

test("a session's messages use the same memory", async (t) => {
  const { send } = await connect(t);
  const earlier = message(48_000);
  await send(earlier);
  const [session, connection] = [
    new Session({ aside: true, threshold: 0.5, classifier: 'external' }),
    1,
  ];
  session.takeOver(0, { link: 'gateway' });
  session.socketOpened(0, { connection });
  session.socketMessage(0, { connection, text: '{"type":"session.created"}' });
  session.stepStart(0, { speech: 1 });
  session.playoutStart(0, { speech: 1 });
  session.userStart(2000);
  const replies = session.pushAudio(2100, new Int16Array(3200), 16000);
  assert.equal(replies.find(({ type }) => type === 'send_binary').data.buffer, earlier.buffer);
});

test('messages that wait for a slow peer keep their bytes and their order', async (t) => {
  const { client, peer, send, receive } = await connect(t);
  const expected = [];
  peer.pause();
  for (let count = 0; count < 150; count++) {
    const data = message(48_000 - count);
    expected.push(Buffer.from(data), Buffer.from(`text ${count}`));
    void send(data);
    client.send(`text ${count}`);
    await new Promise(setImmediate);
  }
  assert.ok(client.bufferedAmount > 0);
  peer.resume();
  for (const bytes of expected) assert.ok(bytes.equals(await receive()));
});

test("a buffer of the host's own is sent and left as it was", async (t) => {
  const { send, receive } = await connect(t);
  const data = Buffer.from('not from a gateway');
  await send(data);
  assert.deepEqual([`${await receive()}`, `${data}`], Array(2).fill('not from a gateway'));
});

test('a closing socket gets no frame, and the sender still hears back', async (t) => {
  const { client, send } = await connect(t);
  client.close(1000);
  assert.match((await send(message(100))).message, /not open/);
  assert.equal((await once(client, 'close'))[0], 1000);
});
