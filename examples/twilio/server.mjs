// Answers Twilio Media Streams with an OpenAI Realtime model. docs/line.md says how to run it.

import { hash } from 'node:crypto';
import { on, once } from 'node:events';
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Line } from 'bargein';
import { WebSocket, WebSocketServer } from 'ws';

const { OPENAI_REALTIME_URL, OPENAI_API_KEY, STREAM_SECRET, HOST, PORT, RECORD } = process.env;
if (!(OPENAI_REALTIME_URL && OPENAI_API_KEY && STREAM_SECRET))
  throw new Error('Set OPENAI_REALTIME_URL, OPENAI_API_KEY and STREAM_SECRET.');
const headers = { Authorization: `Bearer ${OPENAI_API_KEY}` };
const MULAW = { format: { type: 'audio/pcmu' } };
const AUDIO = { input: { ...MULAW, turn_detection: null }, output: MULAW };
const SESSION = { type: 'realtime', instructions: 'Greet the caller, and help.', audio: AUDIO };
const [FRAME_MS, LEAD_MS, WIRE] = [20, 60, { rate: 8000, encoding: 'mulaw' }];

async function converse(phone) {
  const line = new Line({ ...WIRE, hasStt: false, leadMs: LEAD_MS, record: RECORD });
  const model = new WebSocket(OPENAI_REALTIME_URL, { headers, handshakeTimeout: 10_000 });
  const [todo, items] = [new PassThrough({ objectMode: true }), new Map()];
  let t = 0; // The stream's own clock, which a stall in the network does not bend.
  let [speech, isResponding] = [0, false]; // Each response is one speech, and one item.
  const note = (actions) => actions.map((action) => todo.write(action));
  const tell = (type, fields) => model.send(JSON.stringify({ type, ...fields }));
  const idle = () => isResponding && once(model, 'idle');

  async function hear() {
    for await (const [text] of on(phone, 'message', { close: ['close'] })) {
      const { event, start, media, dtmf } = JSON.parse(text);
      if (event === 'start') phone.emit('start', start.streamSid);
      if (event === 'media') t = Number(media.timestamp) + FRAME_MS;
      if (event === 'media') note(line.hear(t, Buffer.from(media.payload, 'base64')));
      if (event === 'dtmf') note([...line.keypad(t, { key: dtmf.digit }), { key: dtmf.digit }]);
    }
  }

  async function play() {
    const [streamSid] = await once(phone, 'start');
    for (let due = 0; phone.readyState === WebSocket.OPEN; ) {
      // After a stall, to catch up by more than the lead would only fill Twilio's buffer.
      due = Math.max(due + FRAME_MS, performance.now() - LEAD_MS);
      await sleep(Math.max(due - performance.now(), 0));
      const [frame, actions] = line.play(t, FRAME_MS);
      note(actions);
      const media = { payload: frame.toString('base64') };
      phone.send(JSON.stringify({ event: 'media', streamSid, media }));
    }
  }

  async function listen() {
    for await (const [text] of on(model, 'message', { close: ['close'] })) {
      const { type, item, delta, error, response } = JSON.parse(text);
      // A response may end while its cancel is on the way.
      if (error?.code === 'response_cancel_not_active') continue;
      if (error || response?.status === 'failed') throw new Error(text);
      if (type === 'response.output_item.added') items.set(speech, item.id);
      if (type === 'response.output_audio.delta')
        note(line.say(t, { speech, audio: Buffer.from(delta, 'base64'), ...WIRE }));
      if (type === 'response.output_audio_transcript.delta')
        note(line.say(t, { speech, text: delta }));
      if (type !== 'response.done') continue;
      note(line.finish(t, { speech }));
      isResponding = false;
      model.emit('idle');
    }
  }

  function respond() {
    [speech, isResponding] = [speech + 1, true];
    note(line.say(t, { speech })); // It has no sound yet, but can already be interrupted.
    tell('response.create');
  }

  async function steer() {
    await once(model, 'open');
    tell('session.update', { session: SESSION });
    respond();
    for await (const { type, speech: cut, heardMs, audio, key } of todo) {
      if (type === 'interrupt') {
        if (cut === speech && isResponding) tell('response.cancel');
        if (cut === speech) await idle();
        const [item_id, audio_end_ms] = [items.get(cut), Math.floor(heardMs)];
        if (item_id && audio_end_ms)
          tell('conversation.item.truncate', { item_id, content_index: 0, audio_end_ms });
        else if (item_id) tell('conversation.item.delete', { item_id });
      } else if (type === 'turn') {
        await idle();
        tell('input_audio_buffer.append', { audio: audio.toString('base64') });
        tell('input_audio_buffer.commit');
        respond();
      } else if (key) {
        await idle();
        const content = [{ type: 'input_text', text: `The caller pressed ${key}.` }];
        tell('conversation.item.create', { item: { type: 'message', role: 'user', content } });
        respond();
      }
    }
  }

  await Promise.race([hear(), play(), listen(), steer()]).finally(() => {
    model.on('error', () => {}).close();
    line.close(t);
  });
}

const server = new WebSocketServer({ host: HOST ?? '127.0.0.1', port: PORT ?? 8080 });
server.on('listening', () => console.log(`Listening on port ${server.address().port}`));
server.on('connection', async (phone, { url }) => {
  const report = (error) => console.log('The call ended:', error.message);
  phone.on('error', report);
  if (hash('sha256', url) !== hash('sha256', `/${STREAM_SECRET}`)) return phone.close(1008);
  await converse(phone).catch(report);
  phone.close(1000);
});
