// All rotations, newest first.

/** @import {State, View} from './types.js' */
import { listRotations } from './api.js';
import { h } from './dom.js';
import { activeFilterNotes, choices, pager } from './filters.js';
import { empty, heading } from './parts.js';
import { address } from './route.js';
import { rotationTable } from './tables.js';

/** @type {State[]} */
const states = ['held', 'failed', 'blocked', 'pending', 'running', 'applied', 'superseded', 'canceled'];

/** @type {View} */
export async function rotationsView({ query, signal }) {
  const { state, secret, workspace, cursor } = query;
  const page = await listRotations({ state, secret, workspace, cursor, limit: 50 }, signal);
  return {
    title: 'Rotations',
    content: h('div', {},
      h('header', { class: 'title' }, heading('Rotations')),
      h('div', { class: 'filters' }, choices(address.rotations, query, 'state', states)),
      activeFilterNotes(address.rotations, query),
      page.rotations.length > 0 ? rotationTable(page.rotations) : empty('No rotation matches.'),
      pager(address.rotations, query, page.next_cursor)),
  };
}
