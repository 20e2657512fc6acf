// As play.mjs, through the worked host in examples/node in place of an AgentSession.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Session } from 'bargein';
import { Driver } from 'bargein/aio';
import { WebSocket } from 'ws';
import { Conversation } from '../../../examples/node/framework.mjs';
import { FRAME_MS, Microphone, rms, VOICE_RATE } from './devices.mjs';
import { classifier } from './models.mjs';
import { lk } from './packages.mjs';
import { ANSWER, Call, settingsOf } from './script.mjs';
import { clock, sleep } from './steady_clock.mjs';

const [FOLDER, GATEWAY] = process.argv.slice(2);

class Speaker {
  constructor(call) {
    this.call = call;
  }

  play(audio, rate) {
    this.call.begin();
    this.noteQuiet();
    this.speech ??= this.call.steps[audio[0] - 1].name;
    if (!this.until) this.call.note('sound', { speech: this.speech });
    this.until = (this.until ?? clock()) + audio.length / rate;
  }

  noteQuiet() {
    if (!(this.until <= clock())) return;
    this.call.note('quiet', { speech: this.speech, t: this.until });
    this.until = undefined;
  }

  async finish(isCut) {
    await sleep(Math.max(0, (this.until ?? 0) - clock()) + 0.001);
    this.noteQuiet();
    if (this.speech) this.call.note(isCut ? 'cut' : 'played', { speech: this.speech });
    this.speech = undefined;
  }
}

class Observed extends Driver {
  async *[Symbol.asyncIterator]() {
    for await (const reply of super[Symbol.asyncIterator]()) {
      if ('reason' in reply) this.call.actions.push({ ...reply, audio: undefined });
      yield reply;
    }
  }
}

function say(call, host, step) {
  const audio = new Int16Array(step.say * VOICE_RATE).fill(call.steps.indexOf(step) + 1);
  const { text = step.name, interruptible } = step;
  host.say({ audio, rate: VOICE_RATE, text, interruptible });
}

function apply(change, call, host) {
  const speech = host.number;
  if (change.configure) host.send('configure', settingsOf(change.configure));
  if (change.uninterruptible) host.send('setInterruptible', { speech, interruptible: false });
  if (change.expect_answer) host.send('expectAnswer', { speech });
  if (change.interrupt) host.interrupt();
  const step = call.steps.find(({ name }) => name === change.say);
  if (step) say(call, host, step);
}

async function listen(call, host) {
  const changes = [...(call.script.changes ?? [])];
  const [microphone, { script }] = [new Microphone(call), call];
  let [isSpeaking, voiced, unvoiced] = [false, 0, 0];
  while (call.now() < script.seconds) {
    const { data, sampleRate, channels } = await microphone.nextFrame();
    host.driver.pushAudio(data, sampleRate, channels);
    [voiced, unvoiced] = rms(data) > 500 ? [voiced + FRAME_MS, 0] : [0, unvoiced + FRAME_MS];
    if (!isSpeaking && voiced >= 50) {
      isSpeaking = true;
      host.onSpeechStart(voiced);
    } else if (isSpeaking && unvoiced >= 1000 * (script.vad_silence ?? 0.25)) {
      isSpeaking = false;
      host.onSpeechEnd(unvoiced);
    } else if (isSpeaking && [voiced, unvoiced].includes(FRAME_MS)) {
      host.onVoice(voiced > 0);
    }
    while (call.transcripts[0]?.at <= call.now()) {
      const line = call.transcripts.shift();
      const text = (line.final ?? line.interim).repeat(line.times ?? 1);
      const endMs = host.driver.fromWallClock(1000 * (call.zero + line.span[1]));
      host.onTranscript(text, 'final' in line, { endMs, language: script.language ?? 'en' });
    }
    while (changes[0]?.at <= call.now()) apply(changes.shift(), call, host);
  }
}

async function run(call) {
  const { script } = call;
  const listeners = {
    user_turn(text) {
      call.note('turn', { text });
      say(call, host, ANSWER);
    },
    agent_state: (state) => call.note('agent', { state }),
    agent_false_interruption: () => call.note('false_interruption'),
    overlapping_speech({ kind, startMs, probability, audio }) {
      const began = driver.toWallClock(startMs) / 1000 - call.zero;
      const sound = { probability: +probability.toFixed(2), samples: audio.length };
      call.note('overlap', { kind, began, ...sound });
    },
    error: (it) => call.note('gateway_error', { error: [it.status, it.message, it.retry] }),
  };
  const url = `${GATEWAY}/${script.gateway ?? 'healthy'}/${basename(FOLDER)}/${call.name}/bargein`;
  const driver = new Observed(new Session({ aside: true, ...settingsOf(script.settings) }), {
    model: script.model && classifier(call, script.model),
    connect: () => new WebSocket(url, { headers: { Authorization: 'Bearer token' } }),
  });
  driver.call = call;
  const speaker = new Speaker(call);
  const host = new Conversation(driver, speaker, (name, it) => listeners[name](it));
  driver.send('describe', settingsOf(script.setup));
  const running = host.run();
  setTimeout(say, 1500, call, host, call.steps[0]); // time to reach the gateway
  await listen(call, host);
  speaker.noteQuiet();
  call.note('hang_up', { active: driver.core.isSteering });
  driver.send('clear');
  driver.close();
  await running;
}

lk.initializeLogger({ pretty: false, level: 'silent' });
const scripts = JSON.parse(readFileSync(join(FOLDER, 'calls.json')));
const calls = Object.entries(scripts).map(([name, script]) => new Call(name, script));
await Promise.all(calls.map(run));
const timelines = Object.fromEntries(calls.map((call) => [call.name, call.timeline()]));
writeFileSync(join(FOLDER, 'timelines.json'), JSON.stringify(timelines));
process.exit(0);
