// All bindings, by secret.

/** @import {Status, View} from './types.js' */
import { listBindings } from './api.js';
import { loadConsumersBehind } from './consumers.js';
import { named } from './filters.js';
import { listView } from './list.js';
import { rotateButton } from './rotate.js';
import { bindingTable } from './tables.js';

/** @type {Status[]} */
export const statuses = ['behind', 'broken', 'unknown', 'current', 'adopted'];

/** @type {View} */
export const bindingsView = (context) => listView({
  title: 'Bindings',
  noun: 'binding',
  fields: ['search', 'secret', 'workspace'],
  choices: { status: { all: '', ...named(statuses) }, needs_person: { 'any binding': '', 'needs a person': 'true' } },
  load: listBindings,
  async items({ bindings }) {
    const behind = await loadConsumersBehind(bindings.filter((b) => b.producer), context.signal);
    return bindingTable('Bindings', bindings, { behind });
  },
  action: ({ bindings }, { secret, workspace }) =>
    workspace && !secret && bindings.some((b) => !b.view_only) && rotateButton('Rotate this workspace…', { workspace }, context.caller),
}, context);
