// What the workspaces' code shows: the uses that rotations miss, and the code that wobump could not read.

/** @import {Query, Use} from './types.js' */
import { h } from './dom.js';
import { count, number } from './format.js';
import { section } from './parts.js';
import { address } from './route.js';
import { useItem } from './uses.js';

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
