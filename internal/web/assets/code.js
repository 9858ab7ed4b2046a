// What the workspaces' code shows: the uses that rotations miss, and the code that wobump could not read.

/** @import {Query, Rotation, Use} from './types.js' */
import { h } from './dom.js';
import { count, number } from './format.js';
import { badge, reasonCode, section, tones } from './parts.js';
import { address } from './route.js';
import { useItem } from './uses.js';

/**
 * An applied rotation is not shown as good while a use of its secret keeps the old value, or may do so unseen.
 * @param {Rotation} r
 */
export const toneOf = (r) => (r.state === 'applied' && (r.missed_count > 0 || r.out_of_scope) ? 'doubt' : tones[r.state]);

/** @param {Rotation} r */
export const stateBadge = (r) => [
  badge(r.state, toneOf(r)), ' ', reasonCode(r.reason),
  r.missed_count > 0 && h('span', { class: 'tag' }, `misses ${count(r.missed_count, 'use')}`),
  !!r.out_of_scope && h('span', { class: 'tag' }, `${number(r.out_of_scope)} out of scope`),
];

/** @param {number} [consumers] Those of a secret that the caller does not see. */
export const outOfScope = (consumers = 0) =>
  consumers > 0 && h('p', { class: 'callout doubt', 'data-key': 'out of scope' },
    `This secret has ${count(consumers, 'consumer')} that you may not see, or that the request left out. They may still have the old value.`);

/**
 * @param {Use[]} first
 * @param {number} total
 * @param {Query} [filter] What the uses have in common.
 */
export const missedUses = (first, total, filter = { secret: first[0]?.secret }) =>
  total > 0 && section('Missed uses',
    h('p', { class: 'intro aside' }, 'No binding covers these places in the code, so they keep the old value when their secret rotates.'),
    h('ul', { class: 'troubles', 'aria-label': 'Missed uses' }, first.map((u) => useItem(u))),
    h('p', { class: 'more' },
      total > first.length && `And ${number(total - first.length)} more. `,
      h('a', { href: address.uses({ missed: 'true', ...filter }) }, 'See how to fix each missed use')));

/** @param {number} places */
export const unreadCode = (places) =>
  places > 0 && section('Unread code', h('p', { class: 'callout doubt' },
    `wobump could not read the code in ${count(places, 'place')}. That code may hide a missed use, or send a wrong secret. `,
    h('a', { href: address.uses({ status: 'unread' }) }, 'See where and why')));
