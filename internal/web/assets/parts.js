// The small pieces that several views share.

/** @import {Child} from './dom.js' */
/** @import {Code, Rotation, State, Status, UseStatus} from './types.js' */
import { h, svg } from './dom.js';
import { age, counterName, fullTime } from './format.js';
import { prose } from './prose.js';
import { address } from './route.js';

/** @typedef {State|Status|Code|UseStatus} Word */

const icons = {
  good: 'M3 8.5l3.5 3.5L13 4.5',
  moving: 'M2.5 8h10M8.5 4l4 4-4 4',
  waiting: 'M5.5 3.5v9M10.5 3.5v9',
  bad: 'M4 4l8 8M12 4l-8 8',
  doubt: 'M8 3v6M8 12.5v.5',
  quiet: 'M4 8h8',
};

/** @type {Record<Word, keyof typeof icons>} */
export const tones = {
  pending: 'moving', running: 'moving', held: 'waiting', blocked: 'bad', failed: 'bad', applied: 'good', superseded: 'quiet', canceled: 'quiet',
  behind: 'doubt', broken: 'bad', unknown: 'doubt', current: 'good', adopted: 'quiet',
  matches: 'good', differs: 'bad', unread: 'doubt',
  bound: 'good', unbound: 'bad', no_counter: 'bad', in_state: 'bad', ignored: 'quiet',
};

/**
 * Shows a state, a status or a verdict as a word and an icon, so that nothing depends on colour alone.
 * @param {Word} word
 * @param {keyof typeof icons} [tone]
 */
export const badge = (word, tone = tones[word]) =>
  h('span', { class: `badge ${tone}` },
    svg('svg', { viewBox: '0 0 16 16', 'aria-hidden': 'true' }, svg('path', { d: icons[tone] })), word);

/** @param {string} [reason] */
export const reasonCode = (reason) => reason && h('code', { class: 'reason' }, reason);

/**
 * Shows what the server wrote, with its commands ready to copy and its times in the reader's zone.
 * @param {Child} [text]
 * @param {Pick<Rotation, 'run_url'>} [rotation] If it is given, the runs of its workspace become links.
 */
export const message = (text, rotation) =>
  text && h('p', { class: 'message' }, [text].flat().flatMap((part) => (typeof part === 'string' ? prose(part, rotation?.run_url) : part)));

/** @param {Child} text What a person typed, which is shown exactly as it was typed. */
export const typedText = (text) => h('p', { class: 'message' }, text);

/** @param {string} text */
export const heading = (text) => h('h1', { tabindex: -1 }, text);

/**
 * @param {string} title
 * @param {Child[]} children
 */
export const section = (title, ...children) => h('section', { 'data-key': title }, h('h2', {}, title), ...children);

/** @param {Child[]} children */
export const empty = (...children) => h('p', { class: 'empty' }, ...children);

/**
 * @param {string} time
 * @param {string} text
 */
export const timeElement = (time, text = fullTime(time)) => h('time', { datetime: time }, text);

/** @param {string} time */
export const ago = (time) => timeElement(time, `${age(time)} ago`);

/**
 * A time with its age beside it.
 * @param {string} time
 */
export const timeAndAge = (time) => [timeElement(time), h('span', { class: 'aside' }, ` (${age(time)} ago)`)];

/** @param {string} secret */
export const secretLink = (secret) => h('a', { href: address.secret(secret) }, secret);

/** @param {{workspace: string, workspace_name?: string}} subject A binding or a rotation, which may give its workspace by id. */
export const workspaceName = ({ workspace, workspace_name: name }) => name || workspace;

/** @param {string} workspace */
export const workspaceLink = (workspace) => h('a', { href: address.bindings({ workspace }) }, workspace);

/** @param {{variable: string, key: string[]}} counter */
export const counter = (counter) => h('code', {}, counterName(counter));

/**
 * Only an http or https URL becomes a link, because stored text could hold a javascript: one.
 * @param {Pick<Rotation, 'run_url'>} rotation
 * @param {string} label
 * @param {string} [className]
 */
export const runLink = ({ run_url: url }, label, className) =>
  /^https?:\/\//i.test(url) && h('a', { href: url, target: '_blank', rel: 'noopener noreferrer', class: className, 'data-key': 'run' },
    label, h('span', { 'aria-hidden': 'true' }, ' ↗'));

/** @param {[string, Child][]} rows A row without a value is left out. */
export const facts = (rows) =>
  h('dl', { class: 'facts' }, rows.map(([name, value]) => value ? h('div', { 'data-key': name }, h('dt', {}, name), h('dd', {}, value)) : null));

/**
 * On a narrow screen each row becomes a block, in which a cell shows its column's name.
 * @template {{id: string}} Row
 * @param {string} label
 * @param {Row[]} rows
 * @param {Record<string, ((row: Row) => Child)|false>} columns
 * @param {(row: Row) => Child} [noteOf] What to show below a row, across the whole table.
 */
export function table(label, rows, columns, noteOf) {
  const shown = Object.entries(columns).flatMap(([name, cell]) => (cell ? [{ name, cell }] : []));
  return h('table', { 'aria-label': label },
    h('thead', {}, h('tr', {}, shown.map(({ name }) => h('th', { scope: 'col' }, name)))),
    h('tbody', {}, rows.flatMap((row) => {
      const note = noteOf?.(row);
      return [
        h('tr', { 'data-key': row.id }, shown.map(({ name, cell }) => h('td', { 'data-label': name }, h('div', {}, cell(row))))),
        note && h('tr', { class: 'note', 'data-key': `note ${row.id}` }, h('td', { colspan: shown.length }, note)),
      ];
    })));
}
