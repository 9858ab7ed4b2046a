// The facts that several dialogs rest on, as sentences.

/** @import {Freeze} from './types.js' */
import { h } from './dom.js';

/** @param {Freeze} f */
export const freezeFact = (f) => `${f.workspace === '*' ? 'Every workspace' : f.workspace} is frozen by ${f.actor}: ${f.reason}`;

/** @param {{secret: string, secret_version: string}} bindingOrRotation */
export const versionFact = ({ secret, secret_version: version }) => `The version of ${secret} is ${version || 'not known'}.`;

/** @param {Freeze[]} freezes */
export const freezeNote = (freezes) =>
  freezes.length > 0 && h('div', { class: 'stack', 'data-key': 'freezes' },
    h('p', {}, 'wobump starts no run in a frozen workspace until the freeze ends.'),
    h('ul', { class: 'touched' }, freezes.map((f) => h('li', { class: 'message' }, freezeFact(f)))));
