// One secret, with its producer and all its consumers.

/** @import {Binding, View} from './types.js' */
import { allBindings, listRotations } from './api.js';
import { bindingMessages, codeMessages } from './causes.js';
import { missedUses, outOfScope } from './code.js';
import { consumersBehind } from './consumers.js';
import { h } from './dom.js';
import { count, counterName, number } from './format.js';
import { empty, facts, heading, section, timeAndAge, timeElement, workspaceName } from './parts.js';
import { rotateButton } from './rotate.js';
import { address } from './route.js';
import { bindingTable, rotationTable } from './tables.js';

/** @type {View} */
export async function secretView({ id, caller, signal }) {
  const secret = id.toLowerCase();
  // The bindings are read last, so that they are not older than a renewal that has just landed.
  const recent = await listRotations({ secret, limit: 20 }, signal);
  const bindings = await allBindings({ secret }, signal);
  const producer = bindings.find((b) => b.producer);
  const consumers = bindings.filter((b) => !b.producer).sort((a, b) => workspaceName(a).localeCompare(workspaceName(b)) || counterName(a).localeCompare(counterName(b)));
  const [any] = bindings;
  // A secret that has a producer is rotated there.
  const mayRotateAll = bindings.some((b) => !b.view_only && !b.follows_producer);
  const options = {
    behind: consumersBehind(bindings),
    ofOneSecret: true,
    action: bindings.some((b) => !b.view_only) && (bindings.length > 1 || !mayRotateAll) &&
      ((/** @type {Binding} */ b) =>
        !b.view_only && rotateButton('Rotate here…', b, caller, { 'aria-label': `Rotate here: ${workspaceName(b)}` })),
  };
  return {
    title: secret,
    content: h('div', {},
      h('header', { class: 'title' },
        h('div', {}, h('p', { class: 'kind' }, 'Secret'), heading(secret)),
        mayRotateAll && rotateButton('Rotate…', { secret }, caller, { class: 'primary' })),
      any ? facts([
        ['Newest version', any.secret_version ? h('code', {}, any.secret_version) : 'None found'],
        ['Written', any.secret_version_created_at && timeAndAge(any.secret_version_created_at)],
        ['Last checked in the vault', any.listed_at ? timeAndAge(any.listed_at) : 'Never'],
        ['Behind', `${number(bindings.filter((b) => b.status === 'behind').length)} of ${count(bindings.length, 'binding')}`],
        ['Renewal due', producer?.renewal_due_at && timeElement(producer.renewal_due_at)],
      ]) : empty('No binding has this secret. ', h('a', { href: address.uses({ secret }) }, 'See whether any code uses it')),
      outOfScope(any?.out_of_scope),
      bindingMessages(bindings),
      codeMessages(bindings),
      any && missedUses(any.missed, any.missed_count),
      producer && section('Producer', bindingTable('Producer', [producer], options)),
      consumers.length > 0 && section('Consumers', bindingTable('Consumers', consumers, options)),
      section('Rotations',
        recent.rotations.length > 0 ? rotationTable(recent.rotations, options) : empty('This secret has not been rotated yet.'),
        recent.next_cursor && h('p', { class: 'more' }, h('a', { href: address.rotations({ secret }) }, 'See all rotations of this secret')))),
  };
}
