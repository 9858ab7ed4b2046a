// The buttons to retry and to cancel. Each is shown only where the server is likely to accept the request.

/** @import {Obstacle, Offer} from './request.js' */
/** @import {Attempt} from './session.js' */
/** @import {Rotation, State} from './types.js' */
import { allBindings, allRotations, cancel, getRotation, retry } from './api.js';
import { ask, targetedLabel } from './dialog.js';
import { h } from './dom.js';
import { freezeFact, freezeNote, freezesOn, versionFact } from './facts.js';
import { fullTime } from './format.js';
import { workspaceName } from './parts.js';

/** @typedef {{id: string, state: State, reason?: string, secret: string, workspace: string, workspace_name?: string}} Subject */

/** @param {Subject} r */
const isHeldForDrift = (r) => r.state === 'held' && r.reason === 'unrelated_changes';

/** @param {Subject} r */
const canRetry = (r) => isHeldForDrift(r) || (['failed', 'blocked'].includes(r.state) && r.reason !== 'binding_removed');

/** @param {Rotation} r */
const canCancel = (r) => ['pending', 'blocked'].includes(r.state) && r.to === null;

/** @param {Subject} r */
export const retryButton = (r) =>
  canRetry(r) && h('button', {
    'data-key': 'retry',
    onclick: () => ask({ id: `retry ${r.id}`, title: `Retry ${r.secret} in ${workspaceName(r)}`, read: (earlier, signal) => readRetry(r.id, earlier, signal) }),
  }, isHeldForDrift(r) ? 'Retry targeted…' : 'Retry…');

/** @param {Rotation} r */
export const cancelButton = (r) =>
  canCancel(r) && h('button', {
    'data-key': 'cancel',
    onclick: () => ask({ id: `cancel ${r.id}`, title: `Cancel ${r.secret} in ${workspaceName(r)}`, read: (earlier, signal) => readCancel(r.id, earlier, signal) }),
  }, 'Cancel…');

/**
 * A retry has no idempotency key, and the rotation may have failed again since. So the history shows whether it arrived.
 * @param {string} id
 * @param {Attempt} [earlier]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Offer|Obstacle>}
 */
async function readRetry(id, earlier, signal) {
  const r = await getRotation(id, signal);
  const last = lastEntry(r, 'rotation.retried');
  if (earlier && last && last.id !== earlier.mark) {
    const next = canRetry(r) ? ' To retry once more, close this dialog and choose Retry again.' : '';
    return { done: true, obstacle: `${last.actor} already retried this rotation at ${fullTime(last.at)}, so nothing more is sent. It is now ${stateOf(r)}.${next}` };
  }
  if (!canRetry(r)) return { obstacle: `The rotation is now ${stateOf(r)}, so it cannot be retried.` };
  const freezes = await freezesOn(await allBindings({ secret: r.secret, workspace: r.workspace }, signal), signal);
  const targeted = isHeldForDrift(r);
  const held = targeted ? await allRotations({ workspace: r.workspace, state: 'held' }, signal) : [];
  return {
    facts: [
      `The rotation is ${stateOf(r)}.`,
      ...(r.run_id ? [`Its latest run is ${r.run_id}.`] : []),
      ...(last ? [`${last.actor} retried it at ${fullTime(last.at)}.`] : []),
      ...freezes.map(freezeFact),
    ],
    body: [...(targeted ? targetedEffects(held.filter((other) => other.run_id === r.run_id)) : retryEffects()), freezeNote(freezes)],
    options: { targeted: !targeted && targetedLabel },
    verb: targeted ? 'Retry targeted' : 'Retry',
    mark: last?.id ?? '',
    async send({ reason, checked }) {
      await retry(id, { reason, targeted: targeted || checked('targeted') });
      return { text: `wobump accepted the retry.${targeted ? ' It will discard the held run and start a targeted run.' : ''}` };
    },
  };
}

const retryEffects = () => [
  h('p', {}, 'wobump checks again, raises the counter and starts a run. Fix the cause first, or the rotation will stop in the same way.'),
];

/** @param {Rotation[]} included The rotations of the held run. */
const targetedEffects = (included) => [
  h('p', {}, 'wobump discards the held run, and plans again with only the rotated resources. The other changes are not applied.'),
  included.length > 1 && h('p', {}, `The run includes ${included.length} rotations, and this retry covers them all: ${included.map((r) => r.secret).join(', ')}.`),
];

/**
 * @param {string} id
 * @param {Attempt} [earlier]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Offer|Obstacle>}
 */
async function readCancel(id, earlier, signal) {
  const r = await getRotation(id, signal);
  const canceled = lastEntry(r, 'rotation.canceled');
  if (earlier && canceled) return { done: true, obstacle: `${canceled.actor} already canceled this rotation at ${fullTime(canceled.at)}. There is nothing more to do.` };
  if (!canCancel(r)) return { obstacle: `The rotation is now ${stateOf(r)}${r.to === null ? '' : ' and has raised the counter'}, so it cannot be canceled.` };
  const requested = lastEntry(r, 'rotation.requested');
  return {
    facts: [versionFact(r), ...(requested ? [`${requested.actor} asked for this rotation at ${fullTime(requested.at)}.`] : [])],
    body: h('p', {}, 'wobump will not send the secret to this workspace. The binding stays behind until a later rotation lands.'),
    verb: 'Cancel the rotation',
    mark: '',
    async send({ reason }) {
      await cancel(id, { reason });
      return { text: 'The rotation is canceled.' };
    },
  };
}

/**
 * @param {Rotation} r
 * @param {string} action
 */
const lastEntry = (r, action) => r.history?.findLast((entry) => entry.action === action);

/** @param {Rotation} r */
const stateOf = (r) => (r.reason ? `${r.state} (${r.reason})` : r.state);
