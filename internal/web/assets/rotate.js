// Rotating by hand, after a look at all that it will touch.

/** @import {Attributes} from './dom.js' */
/** @import {Binding, Caller, Freeze, Selector} from './types.js' */
import { allBindings, explain, listFreezes, rotate } from './api.js';
import { announce, ask, checkbox, targetedOption } from './dialog.js';
import { h } from './dom.js';
import { count } from './format.js';
import { ago, counter } from './parts.js';
import { address } from './route.js';

/**
 * @param {string} label
 * @param {Selector} selector
 * @param {Caller} caller
 * @param {Attributes} [attributes]
 */
export function rotateButton(label, selector, caller, attributes) {
  const onclick = () => offer(selector, caller).catch((error) => announce(explain(error)));
  return h('button', { ...attributes, 'data-key': 'rotate', onclick }, label);
}

/**
 * The view may show only some of the bindings that match, so they are read anew.
 * @param {Selector} selector
 * @param {Caller} caller
 */
async function offer(selector, caller) {
  const [bindings, { freezes }] = await Promise.all([allBindings(selector), listFreezes()]);
  // One key for the dialog: sending it again after a lost answer rotates nothing twice.
  // crypto.randomUUID is missing where the page is served over plain HTTP.
  const key = `page-${crypto.getRandomValues(new Uint32Array(4)).join('-')}`;
  ask({
    title: `Rotate ${[selector.secret ?? 'every secret', selector.workspace].filter(Boolean).join(' in ')}`,
    body: [...effects(selector, bindings), freezeNote(freezes)],
    options: [targetedOption(), caller.role === 'admin' && freezes.length > 0 && checkbox('override', 'Override the freezes that are in force')],
    needsReason: true,
    verb: 'Rotate',
    async act({ reason, checked }) {
      const { rotations } = await rotate({ ...selector, reason, targeted: checked('targeted'), override_freeze: checked('override') }, key);
      location.hash = rotations.length === 1 ? address.rotation(rotations[0].id) : address.rotations(selector);
      return `${count(rotations.length, 'rotation')} requested. Nothing has landed yet.`;
    },
  });
}

/**
 * @param {Selector} selector
 * @param {Binding[]} bindings
 */
function effects({ secret, workspace }, bindings) {
  const renews = bindings.some((b) => b.producer);
  // A secret that is named alone goes only to its producer.
  const { raised = [], following = [] } = Object.groupBy(bindings, (b) => (renews && !workspace && !b.producer ? 'following' : 'raised'));
  const written = secret && bindings[0]?.secret_version_created_at;
  return [
    h('p', {}, `This raises the counter of ${count(raised.length, 'binding')} and runs Terraform. It replaces any held run of wobump's there.`),
    list(raised, !secret),
    renews && h('p', {}, 'A producer makes a new value and writes it to the vault. Once that has landed, its consumers follow', following.length > 0 ? ':' : '.'),
    following.length > 0 && list(following, false),
    !renews && h('p', { class: 'callout doubt' },
      'wobump neither makes nor revokes secrets: this sends what the vault holds now',
      written && [', a version written ', ago(written)], '. After a leak, write a new version first.'),
  ];
}

/**
 * @param {Binding[]} bindings
 * @param {boolean} inOneWorkspace
 */
function list(bindings, inOneWorkspace) {
  const name = (/** @type {Binding} */ b) => (inOneWorkspace ? b.secret : b.workspace);
  return h('ul', { class: 'touched' }, bindings.toSorted((a, b) => name(a).localeCompare(name(b))).map((b) =>
    h('li', {}, h('span', {}, h('strong', {}, name(b)), b.producer && h('span', { class: 'tag' }, 'producer')), ' ', counter(b))));
}

/** @param {Freeze[]} freezes */
const freezeNote = (freezes) =>
  freezes.length > 0 && h('p', {}, `If a workspace is frozen, its rotation will wait. Frozen now: ${freezes.map((f) => f.workspace).join(', ')}.`);
