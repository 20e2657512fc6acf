// The summary and the list of decisions. Text only ever enters the page as text nodes.

import { clock, quoteOf, seconds, toneOf } from 'page/call.mjs';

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

/** The moments, and the notes, rewinds and final transcripts between them, in order. */
export function entriesOf(call) {
  const entries = call.moments.map((moment) => {
    return { ...moment, moment, steps: [...moment.ducks, ...moment.steps] };
  });
  const others = call.notes.map(({ t, text }) => {
    return { from: t, to: t, title: 'Note', caller: '', steps: [{ t, act: '', why: text }] };
  });
  const entriesWith = byUtterance(entries);
  // An utterance that goes on over two speeches is in a moment with each.
  const entryOf = (utterance, t) => entriesWith.get(utterance)?.findLast(({ from }) => from <= t);
  for (const { t, utterance, why } of call.rewinds) {
    const [entry, step] = [entryOf(utterance, t), { t, act: 'rewind', why }];
    if (entry) entry.steps.push(step);
    else others.push({ from: t, to: t, title: 'Rewind', caller: '', steps: [step] });
  }
  for (const text of call.texts.filter((text) => text.is_final)) {
    const { from, to, fate, why } = text;
    const [entry, step] = [entryOf(text.utterance, to), { t: to, act: ACTS[fate], why }];
    if (entry) entry.steps.push({ ...step, quote: quoteOf(text) });
    else others.push({ from, to, title: 'Transcript', caller: quoteOf(text), steps: [step] });
  }
  return entries.concat(others).sort((a, b) => a.from - b.from);
}

function byUtterance(entries) {
  const found = new Map();
  for (const entry of entries.filter(({ utterances }) => utterances)) {
    for (let number = entry.utterances.start; number <= entry.utterances.end; number++) {
      found.set(number, [...(found.get(number) ?? []), entry]);
    }
  }
  return found;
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
