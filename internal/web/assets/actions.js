// The buttons to retry and to cancel. Each is shown only where the server is likely to accept the request.

/** @import {State} from './types.js' */
import { cancel, retry } from './api.js';
import { ask, targetedOption } from './dialog.js';
import { h } from './dom.js';

/** @typedef {{id: string, state: State, reason?: string, secret: string, workspace: string}} Subject */

/** @param {Subject} rotation */
export function retryButton({ id, state, reason, secret, workspace }) {
  const drifted = state === 'held' && reason === 'unrelated_changes';
  const stopped = (state === 'failed' || state === 'blocked') && reason !== 'binding_removed';
  if (!drifted && !stopped) return null;
  const effect = drifted
    ? 'wobump discards the held run, and plans again with only the addresses that the rotation reaches. The other changes stay unapplied. ' +
      'If the run carries several rotations, that happens once each has been retried.'
    : 'wobump checks again, raises the counter to a new number and starts a run. Mend the cause first, or it will end the same way.';
  const onclick = () => ask({
    title: `Retry ${secret} in ${workspace}`,
    body: h('p', {}, effect),
    options: !drifted && targetedOption(),
    verb: 'Retry',
    async act(answer) {
      const now = await retry(id, { reason: answer.reason, targeted: drifted || answer.checked('targeted') });
      return `Retry requested. The rotation is ${now.state}, and has not landed yet.`;
    },
  });
  return h('button', { 'data-key': 'retry', onclick }, drifted ? 'Retry targeted…' : 'Retry…');
}

/** @param {Subject} rotation One whose counter has not been raised. */
export function cancelButton({ id, state, secret, workspace }) {
  if (state !== 'pending' && state !== 'blocked') return null;
  const onclick = () => ask({
    title: `Cancel ${secret} in ${workspace}`,
    body: h('p', {}, 'The change will not be delivered. The binding stays behind until a later rotation lands.'),
    verb: 'Cancel the rotation',
    async act({ reason }) {
      await cancel(id, { reason });
      return 'The rotation is canceled.';
    },
  });
  return h('button', { 'data-key': 'cancel', onclick }, 'Cancel…');
}
