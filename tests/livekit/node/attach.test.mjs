// What `attach` refuses. `../test_attach.py` is the same for Python.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { initializeLogger, log, voice } from '@livekit/agents';
import { attach } from 'bargein/livekit';

initializeLogger({ pretty: false, level: 'silent' });
const require = createRequire(import.meta.url);
const newSession = () =>
  new voice.AgentSession({ vad: null, turnHandling: { turnDetection: null } });
const newAgent = () => new voice.Agent({ instructions: '' });

/** A copy of the adapter, installed beside an edited copy of the files that it checks. */
function attachBeside(t, version, edit = (source) => source) {
  const folder = mkdtempSync(join(tmpdir(), 'bargein-'));
  t.after(() => rmSync(folder, { recursive: true }));
  cpSync(dirname(require.resolve('bargein')), join(folder, 'bargein'), { recursive: true });
  const real = dirname(require.resolve('@livekit/agents'));
  const write = (file, text) => {
    const path = join(folder, 'node_modules/@livekit/agents/dist', file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  write('../package.json', JSON.stringify({ version, main: 'dist/index.cjs' }));
  write('index.cjs', '');
  const voices = ['agent_session', 'agent_activity', 'audio_recognition', 'speech_handle'];
  for (const file of ['inference/utils.js', ...voices.map((name) => `voice/${name}.js`)]) {
    write(file, edit(readFileSync(join(real, file), 'utf8')));
  }
  return require(join(folder, 'bargein/livekit')).attach;
}

test('an unknown release is refused', (t) => {
  assert.throws(() => attachBeside(t, '1.10.0')(newSession()), /agents 1\.9\.x, not 1\.10\.0$/);
});

test('a release that lacks a member is refused', (t) => {
  const attach = attachBeside(t, '1.9.7', (source) => source.replaceAll('pauseEnabled', 'other'));
  assert.throws(() => attach(newSession()), /1\.9\.x, not 1\.9\.7, which lacks pauseEnabled$/);
});

test('a bad setting is refused and leaves the session free', () => {
  const session = newSession();
  assert.throws(() => attach(session, { sensitivity: 7 }), { code: 'invalid_setting' });
  attach(session);
  assert.throws(() => attach(session), /once, before/);
});

test('a running session is refused', async () => {
  const session = newSession();
  await session.start({ agent: newAgent() });
  assert.throws(() => attach(session), /once, before/);
  await session.close();
});

test('a refused change leaves the engine in charge', async () => {
  const [session, agent] = [newSession(), newAgent()];
  const attachment = attach(session);
  assert(!attachment.active);
  await session.start({ agent });
  for (const change of [{ minWords: -1 }, { classifier: 'duration' }, { noSuch: 1 }]) {
    assert.throws(() => attachment.configure(change), { name: 'BargeinError' });
  }
  attachment.configure({ minWords: 2 });
  assert(attachment.active);
  await session.close();
  assert(!attachment.active);
  assert.equal(agent.transcriptionNode, voice.Agent.prototype.transcriptionNode);
});

test('agent text over the limit leaves the engine in charge', async () => {
  const session = newSession();
  const attachment = attach(session);
  await session.start({ agent: newAgent() });
  await session.say('word '.repeat(20_000));
  assert(attachment.active);
  await session.close();
});

test('a folder that cannot be written costs only the recording', async (t) => {
  const logged = t.mock.method(log(), 'error');
  const session = newSession();
  const attachment = attach(session, { record: fileURLToPath(import.meta.url) });
  await session.start({ agent: newAgent() });
  assert(attachment.active);
  await session.close();
  assert.match(logged.mock.calls[0].arguments[1], /cannot record the call/);
});
