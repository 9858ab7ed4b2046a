// The facts that several dialogs rest on, as sentences.

/** @import {Binding, Freeze} from './types.js' */
import { listFreezes } from './api.js';
import { h } from './dom.js';

/**
 * @param {Binding[]} bindings
 * @param {AbortSignal} [signal]
 */
export async function freezesOn(bindings, signal) {
  const ids = new Set(bindings.flatMap((b) => b.freeze_ids ?? []));
  return ids.size > 0 ? (await listFreezes(signal)).freezes.filter((f) => ids.has(f.id)) : [];
}

/** @param {Freeze} f */
export const freezeFact = (f) => `${f.workspace === '*' ? 'Every workspace' : f.workspace} is frozen by ${f.actor}: ${f.reason}`;

/** @param {{secret: string, secret_version: string}} bindingOrRotation */
export const versionFact = ({ secret, secret_version: version }) => `The version of ${secret} is ${version || 'not known'}.`;

/** @param {Freeze[]} freezes */
export const freezeNote = (freezes) =>
  freezes.length > 0 && h('div', { class: 'stack', 'data-key': 'freezes' },
    h('p', {}, 'wobump starts no run in a frozen workspace until the freeze ends.'),
    h('ul', { class: 'touched' }, freezes.map((f) => h('li', { class: 'message' }, freezeFact(f)))));
