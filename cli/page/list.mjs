// The summary and the list of decisions. Text only ever enters the page as text nodes.

import { clock, quoteOf, seconds, toneOf } from 'page/call.mjs';

const ACTS = { released: 'release', dropped: 'drop', held: 'hold' };

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** The caller's words. A long run of them is cut to a few lines until its row is picked. */
export function quotation(text) {
  return element('bdi', 'quotation', text);
}

export function showTip(event, text) {
  const tip = document.getElementById('tip');
  tip.hidden = !text;
  tip.textContent = text ?? '';
  tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${event.clientY + 16}px`;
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
  if (call.changes.length) others.push(...compared(entries, call.originals));
  return entries.concat(others).sort((a, b) => a.from - b.from);
}

/** Marks the entries that a rerun decides otherwise, and returns those that only the call had. */
function compared(entries, originals) {
  const unmatched = Map.groupBy(originals, ({ onset }) => Math.round(onset));
  for (const entry of entries) {
    const original = unmatched.get(Math.round(entry.onset))?.shift();
    if (original?.result !== entry.result) entry.original = original?.result ?? 'no action';
  }
  return [...unmatched.values()].flat().map(({ from, caller, result }) => {
    return { from, to: from, title: 'No action', caller, steps: [], original: result };
  });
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

export function rowOf({ from, title, caller, steps, outcome, original }) {
  const inOrder = steps.toSorted((a, b) => a.t - b.t);
  const cells = inOrder.flatMap(({ t, act, quote, why, evidence }) => [
    element('span', 'after', act && `+${seconds(t - from)}`),
    element('b', '', act),
    element(
      'span',
      '',
      ...(quote ? [quotation(quote), ' '] : []),
      why,
      ...(evidence ? [element('small', 'evidence quotation', evidence)] : []),
    ),
  ]);
  if (original) {
    const [mark, was] = [element('mark', '', 'changed'), `In the call itself, ${original}.`];
    cells.push(element('span', ''), element('span', '', mark), element('span', '', was));
  }
  const row = element(
    'button',
    '',
    element('span', 'time', clock(from)),
    element('span', '', element('b', 'title', title), ' ', quotation(caller)),
    element('span', 'steps', ...cells),
  );
  if (outcome) row.dataset.tone = toneOf(outcome);
  return row;
}
