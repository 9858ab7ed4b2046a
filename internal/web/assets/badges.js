// A rotation's state and a binding's status. Green is withheld from one that has landed but has left work undone.

/** @import {Binding, Rotation} from './types.js' */
import { h } from './dom.js';
import { age, count, number } from './format.js';
import { badge, reasonCode, timeElement, tones } from './parts.js';

/**
 * @param {Rotation} r
 * @param {number} awaited If it is an applied renewal, how many of its consumers have not landed.
 */
export const toneOf = (r, awaited) => (r.state === 'applied' && (awaited > 0 || r.missed_count > 0 || r.out_of_scope) ? 'doubt' : tones[r.state]);

/**
 * @param {Rotation} r
 * @param {number} awaited
 */
export const stateBadge = (r, awaited) => [
  badge(r.state, toneOf(r, awaited)), ' ', reasonCode(r.reason),
  behindTag(awaited),
  r.missed_count > 0 && tag(`misses ${count(r.missed_count, 'use')}`),
  !!r.out_of_scope && tag(`${number(r.out_of_scope)} out of scope`),
];

/**
 * @param {Binding} b
 * @param {number} awaited If it is a producer, how many of its consumers are behind.
 */
export const statusBadge = (b, awaited = 0) => [
  badge(b.status, b.status === 'current' && awaited > 0 ? 'doubt' : tones[b.status]),
  b.since && timeElement(b.since, ` for ${age(b.since)}`),
  behindTag(awaited),
];

/** @param {string} text */
const tag = (text) => h('span', { class: 'tag' }, text);

/** @param {number} consumers */
const behindTag = (consumers) => consumers > 0 && tag(`${count(consumers, 'consumer')} behind`);
