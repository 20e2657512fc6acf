// Answers Twilio Media Streams with an OpenAI Realtime model. docs/line.md says how to run it.

import { hash } from 'node:crypto';
import { on, once } from 'node:events';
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
const WIRE = { rate: 8000, encoding: 'mulaw' };
const FRAME_MS = 20;
const LEAD_MS = 60;

async function converse(phone, model) {
  const line = new Line({ ...WIRE, hasStt: false, leadMs: LEAD_MS, record: RECORD });
  const fromPhone = on(phone, 'message', { close: ['close'] });
  const tell = (type, fields) => model.send(JSON.stringify({ type, ...fields }));
  let t = 0; // The stream's own clock. Only `hear` moves it, so only `hear` brings work.
  let reply = { speech: 0 }; // Each response is one speech, and one item.

  function respond() {
    reply = { speech: reply.speech + 1 };
    line.say(t, { speech: reply.speech }); // It has no sound yet, but can already be interrupted.
    tell('response.create');
  }

  async function steer({ type, heardMs, audio }) {
    if (type === 'interrupt') {
      tell('response.cancel');
      if (!reply.isDone) await once(model, 'done');
      const place = { item_id: reply.item, content_index: 0, audio_end_ms: Math.floor(heardMs) };
      if (place.audio_end_ms) tell('conversation.item.truncate', place);
      else if (reply.item) tell('conversation.item.delete', { item_id: reply.item });
    } else if (type === 'turn') {
      tell('input_audio_buffer.append', { audio: audio.toString('base64') });
      tell('input_audio_buffer.commit');
      respond();
    }
  }

  async function hear() {
    for await (const [text] of fromPhone) {
      const { start, media } = JSON.parse(text);
      if (start) phone.emit('start', start.streamSid);
      if (!media) continue;
      t = Number(media.timestamp) + FRAME_MS;
      for (const action of line.hear(t, Buffer.from(media.payload, 'base64'))) await steer(action);
    }
  }

  async function play() {
    const [streamSid] = await once(phone, 'start');
    for (let due = 0; phone.readyState === WebSocket.OPEN; ) {
      // After a stall, to catch up by more than the lead would only fill Twilio's buffer.
      due = Math.max(due + FRAME_MS, performance.now() - LEAD_MS);
      await sleep(Math.max(due - performance.now(), 0));
      const media = { payload: line.play(t, FRAME_MS).frame.toString('base64') };
      phone.send(JSON.stringify({ event: 'media', streamSid, media }));
    }
  }

  async function listen() {
    for await (const [text] of on(model, 'message', { close: ['close'] })) {
      const { type, item_id, delta, error, response } = JSON.parse(text);
      const { speech } = reply;
      // The model may have finished, though the caller had not heard it all.
      if (error?.code === 'response_cancel_not_active') continue;
      if (error || response?.status === 'failed') throw new Error(text);
      if (type === 'response.output_audio.delta') {
        reply.item = item_id;
        line.say(t, { speech, audio: Buffer.from(delta, 'base64'), ...WIRE });
      } else if (type === 'response.output_audio_transcript.delta') {
        line.say(t, { speech, text: delta });
      } else if (type === 'response.done') {
        line.finish(t, { speech });
        reply.isDone = true;
        model.emit('done');
      }
    }
  }

  await once(model, 'open');
  tell('session.update', { session: SESSION });
  respond();
  await Promise.race([play(), hear(), listen()]).finally(() => line.close(t));
}

const server = new WebSocketServer({ host: HOST ?? '127.0.0.1', port: PORT ?? 8080 });
server.on('listening', () => console.log(`Listening on port ${server.address().port}`));
server.on('connection', async (phone, { url }) => {
  const report = (error) => console.log('The call ended:', error.message);
  phone.on('error', report);
  if (hash('sha256', url) !== hash('sha256', `/${STREAM_SECRET}`)) return phone.close(1008);
  const model = new WebSocket(OPENAI_REALTIME_URL, { headers, handshakeTimeout: 10_000 });
  await converse(phone, model).catch(report);
  model.on('error', report).close();
  phone.close(1000);
});
