// The button for a manual rotation. Its dialog first lists every binding that will be rotated.

/** @import {Attributes} from './dom.js' */
/** @import {Answer, Obstacle, Offer, Outcome} from './request.js' */
/** @import {Attempt} from './session.js' */
/** @import {Binding, Caller, Selector} from './types.js' */
import { allBindings, CallError, rotate } from './api.js';
import { ask, targetedLabel } from './dialog.js';
import { h } from './dom.js';
import { freezeFact, freezeNote, freezesOn, versionFact } from './facts.js';
import { count, counterName } from './format.js';
import { ago, counter, workspaceName } from './parts.js';
import { address } from './route.js';

/**
 * @param {string} label
 * @param {Selector & {workspace_name?: string}} scope A binding will do.
 * @param {Caller} caller
 * @param {Attributes} [attributes]
 */
export function rotateButton(label, { secret, workspace, workspace_name: name }, caller, attributes) {
  const selector = { secret, workspace };
  const subject = [secret ?? 'every secret', name || workspace].filter(Boolean).join(' in ');
  const onclick = () => ask({
    // An idempotency key holds only for the caller who sent it.
    id: `rotate ${secret} in ${workspace} by ${caller.name}`,
    title: `Rotate ${subject}`,
    needsReason: true,
    read: (earlier, signal) => readRotate(selector, caller, earlier, signal),
  });
  return h('button', { ...attributes, 'data-key': 'rotate', onclick }, label);
}

/**
 * The view may show only some of the bindings that match, so they are read anew.
 * @param {Selector} selector
 * @param {Caller} caller
 * @param {Attempt} [earlier]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Offer|Obstacle>}
 */
async function readRotate(selector, caller, earlier, signal) {
  const matching = await allBindings(selector, signal);
  // A renewal reaches its consumers wherever they are. Otherwise only the caller's own are rotated.
  const bindings = matching.filter((b) => !b.view_only || (b.follows_producer && !selector.workspace));
  if (bindings.length === 0) return { obstacle: 'No binding that you may rotate matches now, so there is nothing to rotate.' };
  const secrets = selector.secret ? [selector.secret] : bindings.filter((b) => b.producer).map((b) => b.secret);
  const related = selector.workspace ? (await Promise.all(secrets.map((secret) => allBindings({ secret }, signal)))).flat() : bindings;
  const freezes = await freezesOn(bindings.some((b) => b.producer) ? [...bindings, ...related] : bindings, signal);
  const renewals = bindings.filter((b) => b.producer && b.rotation_state === 'running').map((b) => `${b.secret} is already being renewed.`);
  // crypto.randomUUID is missing where the page is served over plain HTTP.
  const key = earlier?.mark ?? `page-${crypto.getRandomValues(new Uint32Array(4)).join('-')}`;
  return {
    facts: [
      ...[...bindings, ...related].map(bindingFact),
      ...bindings.map(versionFact),
      ...bindings.filter((b) => b.rotation_state === 'held').map((b) => `wobump has a held run in ${workspaceName(b)}.`),
      ...renewals,
      ...freezes.map(freezeFact),
    ],
    body: [
      ...effects(selector, bindings, related),
      renewals.length > 0 && h('p', { class: 'callout doubt' }, renewals.join(' ')),
      missedNote(bindings),
      scopeNote(matching, bindings),
      freezeNote(freezes),
    ],
    options: { targeted: targetedLabel, override: caller.role === 'admin' && freezes.length > 0 && 'Override these freezes' },
    verb: 'Rotate',
    mark: key,
    send: (answer) => send(selector, answer, key, earlier),
  };
}

/** @param {Binding} b */
const bindingFact = (b) => `${b.secret} is bound to ${counterName(b)} in ${workspaceName(b)}${b.producer ? ', which is its producer' : ''}.`;

/**
 * @param {Selector} selector
 * @param {Answer} answer
 * @param {string} key
 * @param {Attempt} [earlier]
 * @returns {Promise<Outcome>}
 */
async function send(selector, { reason, checked }, key, earlier) {
  const nothingNew = 'so this one rotated nothing. If you want a second rotation, choose Rotate again.';
  try {
    const { rotations, repeated, out_of_scope: beyond = 0 } = await rotate({ ...selector, reason, targeted: checked('targeted'), override_freeze: checked('override') }, key);
    const isRepeat = repeated && earlier !== undefined;
    const result = isRepeat ? `Your earlier request did arrive, ${nothingNew}` : `wobump accepted the request for ${count(rotations.length, 'rotation')}.`;
    return {
      text: beyond > 0 ? `${result} ${count(beyond, 'consumer')} outside your workspaces may keep the old value.` : result,
      address: rotations.length === 1 ? address.rotation(rotations[0].id) : address.rotations(selector),
      important: isRepeat || beyond > 0,
    };
  } catch (error) {
    // The server answers 422 if it knows the key from a request with other options.
    if (!(error instanceof CallError && error.isRefusal && error.status === 422)) throw error;
    return { text: `Your earlier request did arrive, with other options, ${nothingNew}`, address: address.rotations(selector), important: true };
  }
}

/**
 * @param {Selector} selector
 * @param {Binding[]} bindings Those that match.
 * @param {Binding[]} related All bindings of the selected secret or, if none is selected, of the secrets that will be renewed.
 */
function effects({ secret, workspace }, bindings, related) {
  const renews = bindings.some((b) => b.producer);
  // If a secret has a producer and no workspace is selected, only the producer's counter is raised at first.
  const raised = bindings.filter((b) => !renews || workspace || b.producer);
  const following = renews ? related.filter((b) => !raised.some(({ id }) => id === b.id)) : [];
  const unrenewed = raised.find((b) => !raised.some((other) => other.producer && other.secret === b.secret));
  const written = secret && unrenewed?.secret_version_created_at;
  return [
    h('p', {}, `This raises the counter of ${count(raised.length, 'binding')} and runs Terraform. If wobump has a held run in the same workspace, it discards that run.`),
    list(raised, (b) => (secret ? workspaceName(b) : b.secret)),
    renews && h('p', {}, 'The producer makes a new value and writes it to the vault. After the producer has landed, its consumers follow', following.length > 0 ? ':' : '.'),
    following.length > 0 && list(following, (b) => (secret ? workspaceName(b) : `${b.secret} in ${workspaceName(b)}`)),
    unrenewed && h('p', { class: 'callout doubt' },
      renews ? 'For the other secrets, this' : 'This', ' sends what the vault holds now', written && [', a version written ', ago(written)], '. ',
      afterLeak(secret, related)),
  ];
}

/**
 * Says what to do after a leak. Writing a version by hand is wrong for a secret that has a producer, whose resource would keep the old password.
 * @param {string | undefined} secret
 * @param {Binding[]} related
 */
function afterLeak(secret, related) {
  if (!secret) return 'wobump does not create or revoke secrets. After a leak, first write a new version of each secret. If a secret has a producer, rotate the whole secret instead.';
  if (related.some((b) => b.producer)) return 'After a leak, rotate the whole secret, so that its producer makes a new value.';
  if (related.some((b) => b.follows_producer)) return 'A workspace outside yours makes this secret. After a leak, ask the owners of that workspace to rotate the secret.';
  return 'wobump does not create or revoke secrets. After a leak, first write a new version to the vault.';
}

/**
 * @param {Binding[]} bindings
 * @param {(b: Binding) => string} name
 */
const list = (bindings, name) =>
  h('ul', { class: 'touched' }, bindings.toSorted((a, b) => name(a).localeCompare(name(b))).map((b) =>
    h('li', {}, h('span', {}, h('strong', {}, name(b)), b.producer && h('span', { class: 'tag' }, 'producer')), ' ', counter(b))));

/**
 * Counts each secret once, since all its bindings have the same number.
 * @param {Binding[]} bindings
 * @param {(b: Binding) => number} numberOf
 */
const sumBySecret = (bindings, numberOf) => [...new Map(bindings.map((b) => [b.secret, numberOf(b)])).values()].reduce((sum, n) => sum + n, 0);

/** @param {Binding[]} bindings */
function missedNote(bindings) {
  const missed = sumBySecret(bindings, (b) => b.missed_count);
  return missed > 0 && h('p', { class: 'callout doubt' }, `This misses ${count(missed, 'use')} that no binding covers. The old value stays there.`);
}

/**
 * @param {Binding[]} matching
 * @param {Binding[]} reached Those of them that the request reaches.
 */
function scopeNote(matching, reached) {
  const beyond = matching.length - reached.length + sumBySecret(matching, (b) => b.out_of_scope ?? 0);
  return beyond > 0 && h('p', { class: 'callout doubt' },
    `This does not rotate ${count(beyond, 'consumer')} outside your workspaces. Unless the secret has a producer that renews it, ask the owners to rotate there.`);
}
