// The audit's page: its totals, the plot, and a list from which each overlap can be opened and heard.

import { clock, readItems } from 'page/call.mjs';
import { element, figureOf, quotation, showTip } from 'page/list.mjs';
import { Pen } from 'page/pen.mjs';
import { Player } from 'page/player.mjs';
import { drawClip, drawPlot, FINDINGS } from 'page/plot.mjs';

const byId = (id) => document.getElementById(id);

const items = readItems(byId('call').textContent);
byId('call').remove();
const [summary] = items.summary;
const rank = ({ finding }) => Object.keys(FINDINGS).indexOf(finding);
const overlaps = (items.overlap ?? [])
  .map(({ overlap, ...rest }) => ({ ...overlap, ...rest }))
  .sort((a, b) => rank(a) - rank(b) || a.file.localeCompare(b.file) || a.start_ms - b.start_ms);
const [plotPen, clipPen] = [new Pen(byId('plot')), new Pen(byId('clip'))];
let picked = null;
let player = new Player([]);

const placeOf = ({ file, start_ms }) => `${file} at ${clock(start_ms)}`;

function drawPicked() {
  if (player.isPlaying && player.now >= picked.sound.to) player.stop();
  byId('play').textContent = player.isPlaying ? 'Stop' : 'Play';
  if (picked) drawClip(clipPen, picked, player.isPlaying ? player.now : null);
  if (player.isPlaying) requestAnimationFrame(drawPicked);
}

function draw() {
  drawPlot(plotPen, overlaps, summary.slow_ms, picked);
  drawPicked();
}

function pick(overlap) {
  picked?.row.removeAttribute('aria-current');
  picked = overlap;
  overlap.row.setAttribute('aria-current', 'true');
  byId('moment').hidden = false;
  byId('play').hidden = !overlap.sound;
  byId('clock').value = placeOf(overlap);
  overlap.row.scrollIntoView({ block: 'nearest' });
  player.stop();
  player = new Player(overlap.sound ? [overlap.sound] : []);
  if (overlap.sound) player.play(0);
  draw();
}

function rowOf(overlap) {
  const { title, tone } = FINDINGS[overlap.finding];
  const words = overlap.words && quotation(`“${overlap.words}”`);
  const row = element(
    'button',
    '',
    element('b', 'title', title),
    element('span', '', element('bdi', '', placeOf(overlap)), ' ', words),
    element('span', '', overlap.happened, ' ', element('small', '', overlap.would)),
  );
  row.dataset.tone = tone;
  row.onclick = () => pick(overlap);
  return row;
}

byId('about').textContent = summary.about;
byId('summary').append(...summary.figures.map(figureOf));
byId('decisions').className = 'audit';
for (const overlap of overlaps) {
  overlap.row = rowOf(overlap);
  byId('decisions').append(element('li', '', overlap.row));
}
byId('play').onclick = () => {
  if (player.isPlaying) player.stop();
  else player.play(0);
  drawPicked();
};
const spotOf = (event) => plotPen.spotAt(event.offsetX, event.offsetY);
byId('plot').onclick = (event) => spotOf(event) && pick(spotOf(event));
byId('plot').onpointermove = (event) => showTip(event, spotOf(event) && placeOf(spotOf(event)));
byId('plot').onpointerleave = (event) => showTip(event, null);
new ResizeObserver(draw).observe(byId('plot'));
matchMedia('(prefers-color-scheme: dark)').onchange = draw;
