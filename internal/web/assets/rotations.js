// All rotations, newest first.

/** @import {State, View} from './types.js' */
import { listRotations } from './api.js';
import { loadConsumersBehind } from './consumers.js';
import { named } from './filters.js';
import { listView } from './list.js';
import { rotationTable } from './tables.js';

/** @type {State[]} */
const states = ['held', 'failed', 'blocked', 'pending', 'running', 'applied', 'superseded', 'canceled'];

/** @type {View} */
export const rotationsView = (context) => listView({
  title: 'Rotations',
  noun: 'rotation',
  fields: ['secret', 'workspace'],
  choices: { state: { all: '', ...named(states) } },
  load: listRotations,
  async items({ rotations }) {
    const behind = await loadConsumersBehind(rotations.filter((r) => r.state === 'applied'), context.signal);
    return rotationTable(rotations, { behind });
  },
}, context);
