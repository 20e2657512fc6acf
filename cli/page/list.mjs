// The summary and the list of decisions. Text only ever enters the page as text nodes.

import { clock, seconds, toneOf } from 'page/call.mjs';

/** A final transcript this soon after a moment is shown with it. */
const LATE_TEXT_MS = 2000;
const ACTS = { released: 'release', dropped: 'drop', held: 'hold' };

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function figureOf({ label, value, note, outcome }) {
  const figure = element('dd', '', element('b', '', value), element('small', '', note));
  const card = element('div', '', element('dt', '', label), figure);
  if (outcome) card.dataset.tone = toneOf(outcome);
  return card;
}

/** The moments, and the notes and final transcripts between them, in order. */
export function entriesOf(call) {
  const entries = call.moments.map((moment) => ({ ...moment, moment, steps: [...moment.steps] }));
  const others = call.notes.map(({ t, text }) => {
    return { from: t, to: t, title: 'Note', caller: '', steps: [{ t, act: '', why: text }] };
  });
  let index = -1;
  for (const { from, to, text, fate, why } of call.texts.filter((text) => text.is_final)) {
    while (entries[index + 1]?.from <= from) index++;
    const step = { t: to, act: ACTS[fate], why };
    if (from <= entries[index]?.to + LATE_TEXT_MS) {
      entries[index].steps.push({ ...step, quote: `“${text}”` });
    } else {
      others.push({ from, to, title: 'Transcript', caller: `“${text}”`, steps: [step] });
    }
  }
  return entries.concat(others).sort((a, b) => a.from - b.from);
}

export function rowOf({ from, title, caller, steps, outcome }) {
  const inOrder = steps.toSorted((a, b) => a.t - b.t);
  const cells = inOrder.flatMap(({ t, act, quote, why }) => [
    element('span', 'after', act && `+${seconds(t - from)}`),
    element('b', '', act),
    element('span', '', ...(quote ? [element('bdi', '', quote), ' '] : []), why),
  ]);
  const row = element(
    'button',
    '',
    element('span', 'time', clock(from)),
    element('span', '', element('b', 'title', title), ' ', element('bdi', '', caller)),
    element('span', 'steps', ...cells),
  );
  if (outcome) row.dataset.tone = toneOf(outcome);
  return row;
}
