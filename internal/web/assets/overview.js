// The first view: what needs a person, what will go on by itself, and how long changes take to land.

/** @import {Binding, Caller, Freeze, Query, Rotation, Status, View} from './types.js' */
import { retryButton } from './actions.js';
import { allBindings, allRotations, getSummary, largestPage, listBindings, listFreezes, listRotations, listUses } from './api.js';
import { statuses } from './bindings.js';
import { missedUses, unreadCode } from './code.js';
import { h } from './dom.js';
import { age, count, number } from './format.js';
import { badge, counter, heading, message, reasonCode, runLink, secretLink, section, timeElement, tones, typedText, workspaceLink, workspaceName } from './parts.js';
import { plot } from './plot.js';
import { rotateButton } from './rotate.js';
import { address } from './route.js';
import { bindingTable } from './tables.js';

/** The most rows that a list here shows. The page's heading still counts them all. */
const maxRows = 25;

/** The most pressing first: a held run also holds up its workspace's queue. */
const urgency = ['held', 'failed', 'blocked', 'running', 'canceled', 'behind', 'broken'];

/** @param {Binding} b */
const stateOrStatus = (b) => b.rotation_state ?? b.status;

/**
 * Returns all that need a person, the most pressing first, and the others of one page.
 * @param {AbortSignal} signal
 */
async function behindOrBroken(signal) {
  const { bindings, next_cursor: next } = await listBindings({ status: 'behind,broken', limit: largestPage }, signal);
  // When many secrets change at once, a held binding may come after thousands that are only waiting.
  const stuck = next ? await allBindings({ needs_person: 'true' }, signal) : bindings.filter((b) => b.needs_person);
  return { stuck: stuck.sort(byUrgency), moving: bindings.filter((b) => !b.needs_person).sort(byUrgency), complete: !next };
}

/** @type {(a: Binding, b: Binding) => number} */
const byUrgency = (a, b) => urgency.indexOf(stateOrStatus(a)) - urgency.indexOf(stateOrStatus(b)) || Date.parse(a.since ?? '') - Date.parse(b.since ?? '');

/**
 * Returns at least those of some bindings' rotations that have a run to link to.
 * @param {Binding[]} bindings
 * @param {AbortSignal} signal
 */
async function rotationsWithRuns(bindings, signal) {
  const states = ['held', 'failed', 'running'].filter((state) => bindings.some((b) => b.rotation_state === state));
  return states.length > 0 ? allRotations({ state: states.join() }, signal) : [];
}

/** @type {View} */
export async function overviewView({ caller, signal }) {
  const [{ bindings: counts, uses: { unread }, missed_count: missed }, { stuck, moving, complete }, { freezes }, applied, { uses }] = await Promise.all([
    getSummary(signal),
    behindOrBroken(signal),
    listFreezes(signal),
    listRotations({ state: 'applied', limit: 200 }, signal),
    listUses({ missed: 'true', limit: maxRows }, signal),
  ]);
  const withRuns = await rotationsWithRuns(stuck.slice(0, maxRows), signal);
  const movingCount = complete ? moving.length : Math.max(moving.length, counts.behind + counts.broken - stuck.length);
  const title = headline(stuck.length, missed, movingCount, counts);
  return {
    title,
    content: h('div', {},
      h('header', { class: 'title' }, heading(title), statusCounts(counts)),
      caller.workspaces && h('p', { class: 'aside', 'data-key': 'scope' }, `You see only the workspaces ${caller.workspaces.join(', ')}.`),
      counts.unknown > 0 && h('p', { class: 'callout doubt', 'data-key': 'unknown' },
        `wobump could not check the vault recently for ${count(counts.unknown, 'binding')}, so it may have missed a new version. `,
        h('a', { href: address.bindings({ status: 'unknown' }) }, 'See these bindings')),
      stuck.length > 0 && h('ul', { class: 'troubles', 'aria-label': 'Bindings that need a person' },
        stuck.slice(0, maxRows).map((b) => stuckBinding(b, withRuns.find((r) => r.id === b.rotation_id), caller))),
      more(stuck, stuck.length, { needs_person: 'true' }, 'See all bindings that need a person'),
      missedUses(uses, missed, {}),
      unreadCode(unread),
      movingCount > 0 && section('Pending or running',
        moving.length > 0 && bindingTable('Pending or running', moving.slice(0, maxRows)), more(moving, movingCount, { status: 'behind' }, 'See all bindings that are behind')),
      freezes.length > 0 && section('Freezes', freezes.map(freeze)),
      section('Time from change to applied', plot(applied.rotations))),
  };
}

/**
 * @param {number} stuck
 * @param {number} missed
 * @param {number} moving
 * @param {Record<Status, number>} counts
 */
function headline(stuck, missed, moving, counts) {
  const needy = [stuck > 0 && count(stuck, 'binding'), missed > 0 && count(missed, 'missed use')].filter(Boolean);
  if (needy.length > 0) return `${needy.join(' and ')} ${stuck + missed === 1 ? 'needs' : 'need'} a person`;
  if (counts.unknown > 0) return `${count(counts.unknown, 'binding')} ${counts.unknown === 1 ? 'is' : 'are'} unknown`;
  if (moving > 0) return `${count(moving, 'change')} ${moving === 1 ? 'has' : 'have'} yet to land`;
  return statuses.some((status) => counts[status] > 0) ? 'Nothing needs a person' : 'There are no bindings yet';
}

/** @param {Record<Status, number>} counts */
const statusCounts = (counts) =>
  h('nav', { class: 'counts', 'aria-label': 'Bindings by status' }, statuses.map((status) =>
    h('a', { href: address.bindings({ status }), class: counts[status] > 0 ? tones[status] : 'quiet' },
      h('strong', {}, number(counts[status])), ' ', status)));

/**
 * @param {Binding} b
 * @param {Rotation|undefined} rotation The binding's rotation, if that has a run.
 * @param {Caller} caller
 */
function stuckBinding(b, rotation, caller) {
  const { rotation_id: id, rotation_state: state, secret } = b;
  return h('li', { 'data-key': b.id },
    h('div', { class: 'outcome' }, state === 'running' ? badge(state, 'waiting') : badge(stateOrStatus(b)), b.since && timeElement(b.since, `${b.status} for ${age(b.since)}`)),
    h('div', {},
      h('h2', {}, secretLink(secret), h('span', { class: 'aside' }, ' in '), workspaceLink(workspaceName(b))),
      h('p', { class: 'aside' }, reasonCode(b.reason), ' · ', counter(b)),
      message(b.message, rotation)),
    h('div', { class: 'actions' },
      rotation && runLink(rotation, 'Open the run', 'button'),
      !b.view_only && id && state && retryButton({ ...b, id, state }),
      !b.view_only && ['behind', 'canceled'].includes(stateOrStatus(b)) && rotateButton('Rotate…', b, caller),
      id && h('a', { class: 'button', href: address.rotation(id) }, 'Timeline')));
}

/**
 * Counts the bindings that a list does not show, which may be all of them.
 * @param {Binding[]} loaded
 * @param {number} total
 * @param {Query} filter
 * @param {string} label
 */
function more(loaded, total, filter, label) {
  const shown = Math.min(loaded.length, maxRows);
  return total > shown && h('p', { class: 'more', 'data-key': 'more' },
    shown > 0 ? `And ${number(total - shown)} more. ` : `${count(total, 'binding')}. `,
    h('a', { href: address.bindings(filter) }, label));
}

/** @param {Freeze} f */
const freeze = (f) =>
  h('div', { class: 'callout', 'data-key': f.id },
    h('p', {},
      h('strong', {}, f.workspace), ' is frozen until ', f.until ? timeElement(f.until) : `${f.by_admin ? 'an admin' : 'somebody'} ends it`,
      h('span', { class: 'aside' }, ` · ${count(f.workspace_count, 'workspace')} · by ${f.actor}`)),
    typedText(f.reason));
