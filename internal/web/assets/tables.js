// Bindings and rotations as rows.

/** @import {Behind} from './consumers.js' */
/** @import {Child} from './dom.js' */
/** @import {Binding, Rotation} from './types.js' */
import { stateBadge, statusBadge } from './badges.js';
import { awaitedBy } from './consumers.js';
import { h } from './dom.js';
import { dayAndTime, duration } from './format.js';
import { ago, badge, counter, message, reasonCode, secretLink, table, workspaceLink, workspaceName } from './parts.js';
import { address } from './route.js';

/** A rotation in one of these states needs nothing more, so its row has no message. */
const ended = ['applied', 'superseded', 'canceled'];

/**
 * The view of one secret groups the bindings' messages above its tables, so the rows leave them out there.
 * @param {string} label
 * @param {Binding[]} bindings
 * @param {{behind?: Behind, ofOneSecret?: boolean, action?: false|((binding: Binding) => Child)}} [options]
 */
export const bindingTable = (label, bindings, { behind, ofOneSecret = false, action = false } = {}) =>
  table(label, bindings, {
    Secret: !ofOneSecret && ((b) => [secretLink(b.secret), b.producer && h('span', { class: 'tag' }, 'producer')]),
    Workspace: (b) => workspaceLink(workspaceName(b)),
    Counter: counter,
    Status: (b) => statusBadge(b, behind?.get(b.id)?.length),
    Code: (b) => h('details', {}, h('summary', {}, badge(b.code)), message(b.code_message)),
    Why: (b) => [
      b.rotation_id && h('a', { href: address.rotation(b.rotation_id) }, b.rotation_state), b.rotation_id && ' ',
      b.reason && b.reason !== b.rotation_state && reasonCode(b.reason),
      b.status === 'adopted' && b.delivered_at && h('span', { class: 'aside' }, ' sent ', ago(b.delivered_at)),
    ],
    Action: action,
  }, (b) => !ofOneSecret && message(b.message));

/**
 * Without `behind` the table has no states, because it could not tell whether a renewal is complete.
 * @param {Rotation[]} rotations
 * @param {{behind?: Behind, ofOneSecret?: boolean}} [options]
 */
export const rotationTable = (rotations, { behind, ofOneSecret = false } = {}) =>
  table('Rotations', rotations, {
    Opened: (r) => [h('a', { href: address.rotation(r.id) }, ago(r.created_at)), ' ', h('time', { class: 'aside' }, dayAndTime(r.created_at))],
    State: !!behind && ((r) => stateBadge(r, awaitedBy(r, behind))),
    Secret: !ofOneSecret && ((r) => secretLink(r.secret)),
    Workspace: (r) => workspaceLink(workspaceName(r)),
    Trigger: (r) => (r.trigger === 'manual' ? `manual, by ${r.actor}` : r.trigger),
    Counter: bump,
    Took: (r) => r.state === 'applied' && duration(timeToLand(r)),
  }, (r) => !ofOneSecret && !ended.includes(r.state) && message(r.message, r));

/** @param {Rotation} rotation */
export const bump = ({ from, to }) => to !== null && `${from} → ${to}`;

/**
 * The time from the oldest change that an applied rotation sent until it landed, in milliseconds.
 * @param {Rotation} rotation
 */
export const timeToLand = (rotation) => Date.parse(rotation.finished_at ?? '') - Date.parse(rotation.behind_since ?? rotation.changed_at);
