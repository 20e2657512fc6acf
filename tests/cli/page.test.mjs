// The page that --html writes, in headless Chromium. CHROMIUM and BARGEIN_BIN name the two programs.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test as anyTest, before } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const BARGEIN = process.env.BARGEIN_BIN ?? inRepository('target/debug/bargein');
const SAMPLE = inRepository('tests/logs/format-1.jsonl');
const EXAMPLE = inRepository('examples/call.wav');

const folder = mkdtempSync(join(tmpdir(), 'bargein-page-'));
let browser;

const CHROMIUM =
  process.env.CHROMIUM ?? spawnSync('which', ['chromium'], { encoding: 'utf8' }).stdout.trim();
const skip = !CHROMIUM && !process.env.CI && 'Chromium is not installed';
const test = (name, body) => anyTest(name, { skip }, body);

before(async () => {
  if (skip) return;
  browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

function writeLog(name, header, events) {
  const lines = [{ bargein: 1, ...header }, ...events].map((line) => `${JSON.stringify(line)}\n`);
  writeFileSync(join(folder, name), lines.join(''));
  return join(folder, name);
}

/** Opens the page of a command. The test fails if the page throws or asks for anything. */
async function open(t, args, { prepare, ...options } = {}) {
  const file = join(folder, 'call.html');
  execFileSync(BARGEIN, [...args, '--html', file], { stdio: 'ignore' });
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, ...options });
  const trouble = [];
  page.on('pageerror', (error) => trouble.push(error));
  page.on('console', (message) => trouble.push(message.text()));
  page.on('request', (request) => request.isNavigationRequest() || trouble.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(trouble, []);
  });
  if (prepare) await page.addInitScript(prepare);
  await page.goto(pathToFileURL(file).href);
  return page;
}

const squeeze = (text) => text.replace(/\s+/g, ' ');
const textOf = async (page, selector) => squeeze(await page.innerText(selector));
const rowsOf = async (page) => (await page.locator('#decisions li').allInnerTexts()).map(squeeze);
const picture = (page) => page.$eval('#lanes', (canvas) => canvas.toDataURL());
const drawn = (page) => page.evaluate(() => new Promise(requestAnimationFrame));

async function press(page, keys) {
  for (const key of keys) await page.keyboard.press(key);
  await drawn(page);
}

test('it sums the call up, and explains each pause and its end', async (t) => {
  const page = await open(t, ['replay', SAMPLE]);
  assert.match(
    await textOf(page, '#summary'),
    /^Interruptions 1 .*False interruptions 1 .*Backchannels 2 .*silence 0.36 s .*pauses 2.39 s/,
  );
  const [backchannel, cough, objection] = await rowsOf(page);
  assert.match(backchannel, /^0:02.20 Backchannel .* drop “Mm-hm.” It was no interruption/);
  assert.match(cough, /pause The external classifier heard .* resume The caller stayed quiet for/);
  assert.match(objection, /pause The external .* interrupt The final transcript .* release “Sorry/);
  assert.equal(await page.isVisible('#play'), false);
});

test('the keyboard steps through decisions, moves and zooms', async (t) => {
  const page = await open(t, ['replay', SAMPLE]);
  await press(page, 'nnnp');
  assert.match(await textOf(page, '[aria-current]'), /^0:06.00 False interruption/);
  assert.match(await textOf(page, '#clock'), /^0:06.00 /);
  const whole = await picture(page);
  await press(page, '++');
  assert.notEqual(await picture(page), whole);
  await press(page, '0');
  assert.equal(await picture(page), whole);
  await press(page, ['Tab', 'Enter']);
  assert.match(await textOf(page, '[aria-current]'), /^0:12.20 Interruption/);
  await press(page, ['End']);
  assert.equal(await textOf(page, '#clock'), '0:26.80 / 0:26.80');
});

test('a pause in its lane explains itself, and a click picks it', async (t) => {
  const page = await open(t, ['replay', SAMPLE]);
  const { width, height } = await page.locator('#lanes').boundingBox();
  const position = { x: (width * 7.5) / 27.3, y: height - 20 };
  await page.hover('#lanes', { position });
  assert.match(await textOf(page, '#tip'), /^Paused for 2.39 s, then resume/);
  await page.click('#lanes', { position });
  assert.match(await textOf(page, '[aria-current]'), /^0:06.00/);
});

test('it follows a change to dark mode, in the lanes too', async (t) => {
  const page = await open(t, ['replay', SAMPLE], { colorScheme: 'light' });
  const light = await picture(page);
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.waitForFunction((was) => document.querySelector('#lanes').toDataURL() !== was, light);
  const background = await page.$eval('body', (body) => getComputedStyle(body).backgroundColor);
  assert.ok(
    background.match(/\d+/g).every((level) => level < 40),
    background,
  );
});

test("a caller's words stay text", async (t) => {
  const text = '<!--<script></script><img src=x onerror="throw 1"> &amp; $& \u2028 no';
  const log = writeLog('<b>.jsonl', {}, [
    { t: 0, type: 'playout_start', speech: 1 },
    { t: 0, type: 'agent_text', speech: 1, text },
    { t: 900, type: 'transcript', id: 1, text, is_final: true },
  ]);
  const page = await open(t, ['replay', log]);
  assert.ok((await page.textContent('#decisions')).includes(`“${text}”`));
  assert.equal(await page.textContent('h1'), log);
  assert.equal(await page.locator('img, h1 *').count(), 0);
});

test('it shows confidence, speakers, keys and an expected answer', async (t) => {
  const said = { type: 'transcript', is_final: true };
  const log = writeLog('evidence.jsonl', { config: { min_confidence: 0.5 } }, [
    { t: 0, type: 'playout_start', speech: 1 },
    { t: 2000, type: 'user_start' },
    { t: 2300, type: 'user_end' },
    { t: 2600, ...said, id: 1, text: 'The.', confidence: 0.21, speaker: '<b>' },
    { t: 5000, type: 'expect_answer', speech: 1 },
    { t: 8000, type: 'keypad', key: '#' },
    { t: 10_000, type: 'close' },
  ]);
  const page = await open(t, ['replay', log]);
  const [unsure, question, key] = await rowsOf(page);
  assert.match(unsure, /Ignored .* drop “The.” \(speaker <b>, confidence 0.21\) The STT's conf/);
  assert.match(question, /^0:05.00 Note The host expects an answer/);
  assert.match(key, /^0:08.00 Interruption .* The caller pressed “#”/);
  const { width } = await page.locator('#lanes').boundingBox();
  await page.hover('#lanes', { position: { x: (width * 8) / 10.2 + 2, y: 105 } });
  assert.equal(await textOf(page, '#tip'), 'key # at 0:08.00');
});

test("ducks and rewinds are on the agent's lane and in their rows", async (t) => {
  const log = writeLog('line.jsonl', { config: { duck_db: 12 } }, [
    { t: 0, type: 'playout_start', speech: 1 },
    { t: 2000, type: 'user_start' },
    { t: 2400, type: 'playout_position', speech: 1, heard_ms: 2400 },
    { t: 3000, type: 'user_end' },
    { t: 4000, type: 'transcript', id: 1, text: 'Mm-hm.', is_final: true },
    { t: 4000, type: 'rewind', speech: 1, by_ms: 300 },
    { t: 7000, type: 'rewind', speech: 1, by_ms: 100 },
    { t: 10_000, type: 'close' },
  ]);
  const page = await open(t, ['replay', log]);
  const [paused, alone, ...others] = await rowsOf(page);
  assert.match(paused, /^0:02.00 .* duck .* 12 dB quieter.* pause .* resume .* rewind .* 0.30 s/);
  assert.match(alone, /^0:07.00 Rewind .* 0.10 s/);
  assert.deepEqual(others, []);
  const { width } = await page.locator('#lanes').boundingBox();
  const tipAt = async (seconds) => {
    await page.hover('#lanes', { position: { x: (width * seconds) / 10.2, y: 70 } });
    return textOf(page, '#tip');
  };
  assert.equal(await tipAt(2.3), 'Ducked by 12 dB for 0.80 s from 0:02.00');
  assert.equal(await tipAt(4.15), 'Rewound by 0.30 s at 0:04.00');
});

test('a late final is in the row of its own utterance', async (t) => {
  const log = writeLog('late.jsonl', {}, [
    { t: 0, type: 'playout_start', speech: 1 },
    { t: 2000, type: 'user_start' },
    { t: 2300, type: 'user_end' },
    { t: 3500, type: 'user_start' },
    { t: 3800, type: 'user_end' },
    { t: 3900, type: 'transcript', id: 1, text: 'Mm-hm.', is_final: true, end_ms: 2300 },
  ]);
  const rows = await rowsOf(await open(t, ['replay', log]));
  const starts = rows.filter((row) => row.includes('drop “Mm-hm.”')).map((row) => row.slice(0, 7));
  assert.deepEqual([rows.length, starts], [2, ['0:02.00']]);
});

function notePlayedSound() {
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (when, offset) {
    const samples = this.buffer.getChannelData(0);
    window.played ??= { offset, firstSound: samples.findIndex((s) => Math.abs(s) > 0.02) / 8000 };
    window.playedSeconds = (window.playedSeconds ?? 0) + this.buffer.duration;
    start.call(this, when, offset);
  };
}

test('a recording plays from just before the picked decision', async (t) => {
  const page = await open(t, ['analyze', EXAMPLE], { prepare: notePlayedSound });
  await press(page, 'n ');
  assert.equal(await page.textContent('#play'), 'Stop');
  const { offset, firstSound } = await page.evaluate(() => window.played);
  assert.ok(Math.abs(offset - 1.6) < 0.1 && Math.abs(firstSound - 0.4) < 0.05);
  await page.waitForFunction(() => document.querySelector('#clock').value > '0:03');
  await press(page, ' ');
  assert.equal(await page.textContent('#play'), 'Play');
});

test("a log's audio is played if it is beside the log, and done without if not", async (t) => {
  const log = writeLog('heard.jsonl', { playback: 'heard.wav' }, [{ t: 5e6, type: 'tick' }]);
  assert.equal(await (await open(t, ['replay', log])).isVisible('#play'), false);
  copyFileSync(EXAMPLE, join(folder, 'heard.wav'));
  const page = await open(t, ['replay', log]);
  assert.equal(await page.isVisible('#play'), true);
  assert.equal(await textOf(page, '#clock'), '0:00.00 / 0:16.39');
});

test('an hour of a busy call is all there, with only what is in sight laid out', async (t) => {
  const events = Array.from({ length: 900 }, (_, n) => [
    { t: n * 4000, type: 'playout_start', speech: n },
    { t: n * 4000 + 1000, type: 'user_start' },
    { t: n * 4000 + 3000, type: 'user_end' },
    { t: n * 4000 + 3500, type: 'transcript', id: n, text: `number ${n}`, is_final: true },
  ]);
  const page = await open(t, ['replay', writeLog('hour.jsonl', {}, events.flat())]);
  const last = page.locator('#decisions button').last();
  assert.equal(
    await last.evaluate((row) => row.checkVisibility({ contentVisibilityAuto: true })),
    false,
  );
  await press(page, ['0', 'End', 'p']);
  assert.match(await page.textContent('[aria-current]'), /^59:57.00Interruption “number 899”/);
});

test('each step shows the evidence as it stood', async (t) => {
  const log = writeLog('why.jsonl', { config: { ears: true } }, [
    { t: 0, type: 'playout_start', speech: 1 },
    { t: 2000, type: 'user_start' },
    { t: 2210, type: 'sound', words: 0.5, no_speech: 0.1 },
    { t: 2400, type: 'transcript', id: 1, text: 'Not', is_final: false },
    { t: 3000, type: 'user_end' },
    { t: 3300, type: 'transcript', id: 2, text: 'Not Monday.', is_final: true },
  ]);
  const [row] = await rowsOf(await open(t, ['replay', log]));
  const evidence = '0.40 s of voice · audio model: 50% words, 10% no speech';
  assert.ok(row.includes(`${evidence} · interim “Not” +1.30 s interrupt`), row);
});

test('it shows whose each sound was, and what made up each score', async (t) => {
  const log = writeLog('whose.jsonl', {}, [
    { t: 0, type: 'playout_start', speech: 1 },
    { t: 2000, type: 'whose', caller: 0.02, other: 0.9, room: 0.08 },
    { t: 2000, type: 'user_start' },
    { t: 4000, type: 'user_end' },
    { t: 6000, type: 'whose', caller: 1, other: 0, room: 0 },
    { t: 6000, type: 'user_start' },
    { t: 6300, type: 'transcript', id: 1, text: 'Tuesday', is_final: false },
    { t: 6400, type: 'user_end' },
    { t: 10_000, type: 'close' },
  ]);
  const page = await open(t, ['replay', log]);
  const [other, own] = await rowsOf(page);
  assert.match(other, /^0:02.00 Ignored .* 90% someone else/);
  assert.match(own, /score 110 · \+30 for its length, \+80 for its words · pause at \d+, cut at/);
  const { width } = await page.locator('#lanes').boundingBox();
  await page.hover('#lanes', { position: { x: (width * 3) / 10.2, y: 105 } });
  const tip = 'Other voice, 2.00 s from 0:02.00 2% the caller, 90% someone else, 8% the room';
  assert.equal(await textOf(page, '#tip'), tip);
});

test('a speech that the host ends is explained, and nobody is still talking', async (t) => {
  const log = writeLog('ended.jsonl', {}, [
    { t: 0, type: 'playout_start', speech: 1 },
    { t: 2000, type: 'user_start' },
    { t: 2300, type: 'speech_end', speech: 1 },
    { t: 2500, type: 'close' },
  ]);
  const [row] = await rowsOf(await open(t, ['replay', log]));
  assert.match(row, /0.30 s of voice by then .* The host ended the speech/);
});

test('a rerun marks its setting and what that changed, and invents no outage', async (t) => {
  const page = await open(t, ['replay', SAMPLE, '--set', 'min_words=2']);
  assert.equal(await textOf(page, '#changes'), 'Rerun with min_words=2 (the call had min_words=0)');
  const rows = await rowsOf(page);
  const changed = rows.filter((row) => row.includes('changed In the call itself'));
  assert.deepEqual(
    changed.map((row) => row.slice(0, 7)),
    ['0:06.00', '0:12.20'],
  );
  assert.doesNotMatch(rows.join(), /did not answer|is back/);
  const analysis = await open(t, ['analyze', EXAMPLE, '--sensitivity', '0.2']);
  assert.match(await textOf(analysis, '#about'), /sensitivity=0.2/);
});

test("a rerun's page marks just what the terminal lists", async (t) => {
  const undone = writeLog('undone.jsonl', {}, [
    { t: 0, type: 'playout_start', speech: 1 },
    { t: 500, type: 'configure', min_words: 2 },
    { t: 1000, type: 'user_start' },
    { t: 1300, type: 'user_end' },
    { t: 1500, type: 'transcript', id: 1, text: 'Tuesday', is_final: true },
  ]);
  for (const [log, setting] of [
    [SAMPLE, 'acknowledgements=yeah'],
    [SAMPLE, 'min_words=2'],
    [undone, 'min_words=0'],
  ]) {
    const args = ['replay', log, '--set', setting];
    const listed = execFileSync(BARGEIN, args, { encoding: 'utf8' }).matchAll(/ before {2}(\S.*)/g);
    const rows = (await rowsOf(await open(t, args))).join('\n');
    const marked = rows.matchAll(/In the call itself, (?:“.*?” was )?(.*?)\.(?: |$)/gm);
    const [terminal, page] = [listed, marked].map((all) => Array.from(all, (it) => it[1]).sort());
    assert.notDeepEqual(terminal, []);
    assert.deepEqual(page, terminal);
  }
});

test('only a page that was drawn whole says that nothing happened', async (t) => {
  const quiet = writeLog('quiet.jsonl', {}, [{ t: 0, type: 'playout_start', speech: 1 }]);
  for (const command of ['replay', 'audit']) {
    assert.match(await textOf(await open(t, [command, quiet]), '#decisions'), /never spoke/);
    const unscripted = await open(t, [command, SAMPLE], { javaScriptEnabled: false });
    const cut = await open(t, [command, SAMPLE]);
    assert.equal(await cut.isVisible('#unready'), false);
    const whole = readFileSync(join(folder, 'call.html'), 'utf8');
    writeFileSync(join(folder, 'call.html'), whole.slice(0, whole.lastIndexOf('"item"')));
    await cut.reload();
    for (const page of [unscripted, cut]) {
      assert.match(await textOf(page, 'body'), /^\w+ This page has not been drawn[^:]*short.$/);
    }
  }
});

test('N and P stop at a transcript that belongs to no overlap', async (t) => {
  const said = { type: 'transcript', text: 'Mm-hm.', is_final: true };
  const log = writeLog('alone.jsonl', {}, [
    { t: 0, type: 'playout_start', speech: 1 },
    { t: 2000, ...said, id: 1 },
    { t: 5000, type: 'speech_end', speech: 1 },
    { t: 9000, ...said, id: 2 },
  ]);
  const page = await open(t, ['replay', log]);
  const rows = await rowsOf(page);
  assert.match(rows.at(-1), /^0:09.00 Transcript/);
  for (const row of rows) {
    await press(page, 'n');
    assert.equal(await textOf(page, '[aria-current]'), row);
  }
});

test('Space on a row that has the focus plays that row', async (t) => {
  const page = await open(t, ['analyze', EXAMPLE], { prepare: notePlayedSound });
  await page.locator('#decisions button').last().focus();
  await press(page, ' ');
  assert.match(await textOf(page, '[aria-current]'), /^0:1[01]/);
  await page.waitForFunction(() => /^0:1[01]/.test(document.querySelector('#clock').value));
  assert.equal(await page.textContent('#play'), 'Stop');
});

test('Next goes on from a click in the overview, and Previous works while playing', async (t) => {
  const page = await open(t, ['analyze', EXAMPLE]);
  const { width } = await page.locator('#overview').boundingBox();
  await page.click('#overview', { position: { x: width / 2, y: 10 } });
  await page.click('#next');
  assert.match(await textOf(page, '[aria-current]'), /^0:1(0.9|1.0)/);
  await press(page, ' '); // It plays, and does not press Next again.
  await page.waitForFunction(() => document.querySelector('#clock').value > '0:11.1');
  await press(page, 'p');
  assert.match(await textOf(page, '[aria-current]'), /^0:05.6/);
});

test('on a phone the controls and the lanes stay in sight, and a long text is cut short', async (t) => {
  const events = Array.from({ length: 30 }, (_, n) => [
    { t: n * 4000, type: 'playout_start', speech: n },
    { t: n * 4000 + 900, type: 'transcript', id: n, text: 'word '.repeat(900), is_final: true },
  ]);
  const viewport = { width: 390, height: 800 };
  const page = await open(t, ['replay', writeLog('long.jsonl', {}, events.flat())], { viewport });
  assert.ok((await page.locator('#decisions li').first().boundingBox()).height < 400);
  await press(page, ['End', 'p']);
  const { y, height } = await page.locator('#next').boundingBox();
  assert.ok(y >= 0 && y + height <= viewport.height);
  await press(page, 'pppp');
  const lanes = await page.locator('#lanes').boundingBox();
  const row = await page.locator('[aria-current]').boundingBox();
  assert.ok(lanes.y >= 0 && lanes.y + lanes.height <= row.y && row.y < y - 40);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
});

function noteDrawnText() {
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    window.drawn = [...(window.drawn ?? []), text];
    fillText.call(this, text, ...place);
  };
}

test('text keeps its own direction, and cannot turn any other round', async (t) => {
  const log = writeLog('arabic.jsonl', {}, [
    { t: 0, type: 'playout_start', speech: 1 },
    { t: 0, type: 'agent_text', speech: 1, text: 'مرحبا، كيف حالك؟' },
    { t: 2000, type: 'transcript', id: 1, text: 'no \u202eway', is_final: true },
  ]);
  const page = await open(t, ['replay', log], { prepare: noteDrawnText });
  assert.match((await rowsOf(page))[0], /“no ⟨U\+202E⟩way”/);
  assert.ok((await page.evaluate(() => window.drawn)).includes('\u2068مرحبا، كيف حالك؟\u2069'));
});

test('words keep their own direction in the evidence too', async (t) => {
  const log = writeLog('evidence.jsonl', {}, [
    { t: 0, type: 'playout_start', speech: 1 },
    { t: 2000, type: 'transcript', id: 1, text: 'لا، أريد 3 تذاكر!', is_final: true },
  ]);
  const words = (await open(t, ['replay', log])).locator('.evidence bdi:dir(rtl)').first();
  assert.equal(await words.textContent(), 'لا، أريد 3 تذاكر!');
});

/** A log whose agent takes `ms` to stop for the caller, with some audio beside it. */
function slowLog(ms) {
  copyFileSync(EXAMPLE, join(folder, 'slow.wav'));
  return writeLog(`slow-${ms}.jsonl`, { playback: 'slow.wav', config: { stop_words_only: true } }, [
    { t: 0, type: 'playout_start', speech: 1 },
    { t: 2000, type: 'user_start' },
    { t: 2000 + ms, type: 'transcript', id: 1, text: 'Stop.', is_final: true },
    { t: 2100 + ms, type: 'user_end' },
  ]);
}

test('an audit is worst first, says what it left out, and works by keyboard on a phone', async (t) => {
  const viewport = { width: 390, height: 800 };
  const files = [slowLog(1500), slowLog(4500), SAMPLE, writeLog('bad.wav', {}, [])];
  const page = await open(t, ['audit', ...files, '--sensitivity=0.6'], {
    viewport,
    prepare: notePlayedSound,
  });
  assert.match(await textOf(page, '#about'), /1 file skipped; sensitivity=0.6$/);
  assert.match(await textOf(page, '#notes'), /^skipped .*bad.wav: cannot read it/);
  await press(page, 'n');
  assert.match(await textOf(page, '[aria-current]'), /^Slow stop .*slow-4500/);
  // The clip has a lead of 1.5 s, and goes on past the stop.
  await page.waitForFunction(() => window.playedSeconds >= 7);
  assert.equal(await page.textContent('#play'), 'Stop');
  await press(page, 'n');
  assert.match(await textOf(page, '[aria-current]'), /^Slow stop .*slow-1500/);
  await page.locator('#summary button', { hasText: 'Fine' }).press('Enter');
  assert.match(await textOf(page, '[aria-current]'), /^Fine/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
});

test("an audit's overlaps can be opened and heard, from the list and from the plot", async (t) => {
  const page = await open(t, ['audit', '--slow-ms=800', EXAMPLE, SAMPLE], {
    prepare: notePlayedSound,
  });
  assert.equal(await textOf(page, '#about'), '7 overlaps in 2 calls; default settings');
  await page.click('#decisions button:has-text("call.wav at 0:1")');
  assert.equal(await page.textContent('#play'), 'Stop');
  assert.equal((await page.evaluate(() => window.played)).offset, 0);
  // The log's interruption silenced its agent after 0.36 s.
  const { width } = await page.locator('#plot').boundingBox();
  for (let y = 40; y < 68 && !(await textOf(page, '#clock')).includes('format-1'); y += 6) {
    await page.click('#plot', { position: { x: (width * 400) / 3840, y } });
  }
  assert.match(await textOf(page, '#clock'), /format-1.jsonl at 0:12.20/);
  assert.equal(await page.isVisible('#play'), false);
});

function noteLoudness() {
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (when, offset) {
    // The first chunk runs from 5 s, and the agent's first line goes on past 7.5 s.
    const samples = this.buffer.getChannelData(0).subarray(2.5 * 8000, 3.5 * 8000);
    if (Math.abs(when) < 0.5) window.peak = Math.max(...samples);
    start.call(this, when, offset);
  };
}

test('the demo plays each rule, and only the stock one falls silent for "yeah"', async (t) => {
  const viewport = { width: 390, height: 800 };
  const page = await open(t, ['demo'], { viewport, prepare: noteLoudness });
  const peaks = [];
  for (const rule of await page.locator('.run').all()) {
    await rule.getByText('A backchannel').press('Enter');
    peaks.push(await page.evaluate(() => window.peak));
  }
  assert.ok(peaks[0] < 0.02 && peaks[1] > 0.2, `${peaks}`);
  await drawn(page);
  assert.deepEqual(await page.locator('.run div button').allInnerTexts(), ['Play', 'Stop']);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
});
