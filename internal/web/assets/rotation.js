// One rotation: its state, what to do, and its history.

/** @import {Binding, Rotation, View} from './types.js' */
import { cancelButton, retryButton } from './actions.js';
import { allBindings, getRotation } from './api.js';
import { stateBadge, toneOf } from './badges.js';
import { codeMessages } from './causes.js';
import { missedUses, outOfScope } from './code.js';
import { consumerSection, consumersOf, consumerSummary } from './consumers.js';
import { h } from './dom.js';
import { clockTime, date, duration } from './format.js';
import {
  badge, counter, facts, heading, message, reasonCode, runLink, secretLink, section, timeElement, tones, typedText, workspaceLink, workspaceName,
} from './parts.js';
import { bump, timeToLand } from './tables.js';

/** @type {View} */
export async function rotationView({ id, signal }) {
  const r = await getRotation(id, signal);
  // The binding may have been removed, so it is looked for in a list.
  const bindings = await allBindings({ secret: r.secret }, signal);
  const binding = bindings.find((b) => b.id === r.binding_id);
  const consumers = await consumersOf(r, bindings, signal);
  const awaited = r.state === 'applied' ? consumers.filter((c) => !c.landed).length : 0;
  const tone = toneOf(r, awaited);
  return {
    title: `${awaited > 0 ? 'waiting for consumers' : r.state}: ${r.secret} in ${workspaceName(r)}`,
    content: h('div', {},
      h('header', { class: 'title' }, h('div', {}, h('p', { class: 'kind' }, 'Rotation'), heading(`${r.secret} in ${workspaceName(r)}`))),
      h('div', { class: `callout outcome ${tone}` },
        h('p', {}, stateBadge(r, awaited)),
        message(r.message, r),
        consumerSummary(r, consumers),
        h('div', { class: 'actions' },
          r.state === 'held' ? runLink(r, 'Confirm or discard the run', 'button primary') : runLink(r, 'Open the run', 'button'),
          !r.view_only && [retryButton(r), cancelButton(r)])),
      binding && codeMessages([binding]),
      outOfScope(r.out_of_scope),
      consumerSection(r, consumers),
      missedUses(r.missed, r.missed_count),
      h('div', { class: 'columns' }, section('Timeline', timeline(r, tone)), section('Details', details(r, binding)))),
  };
}

/**
 * @param {Rotation} r
 * @param {Binding} [binding]
 */
const details = (r, binding) =>
  facts([
    ['Secret', secretLink(r.secret)],
    ['Version', r.secret_version && h('code', {}, r.secret_version)],
    ['Workspace', workspaceLink(workspaceName(r))],
    ['Counter', counter(r)],
    ['Code', binding && [badge(binding.code), binding.code === 'matches' && message(binding.code_message)]],
    ['Raised', bump(r)],
    ['Run', runLink(r, r.run_id) || r.run_id],
    ['Confirmed by', r.confirmed_by],
    ['Sent to', r.resources.length > 0 && r.resources.map((resource) => h('div', {}, h('code', {}, resource)))],
    ['Trigger', `${r.trigger}, by ${r.actor}`],
    ['Changed', timeElement(r.changed_at)],
    ['Finished', r.finished_at && timeElement(r.finished_at)],
    ['Time to land', r.state === 'applied' && duration(timeToLand(r))],
    ['Id', h('code', {}, r.id)],
  ]);

/** @type {Record<string, string|undefined>} */
const actions = {
  'rotation.opened': 'Opened',
  'rotation.joined': 'Another change was added',
  'rotation.requested': 'Requested',
  'rotation.retried': 'Retried',
  'rotation.canceled': 'Canceled',
  'counter.bumped': 'Counter raised',
  'counter.restored': 'Counter put back',
  'run.created': 'Run created',
  'run.confirmed': 'Run confirmed',
  'run.confirmed_by_person': 'Run confirmed',
  'freeze.overridden': 'Freeze overridden',
};

/**
 * @param {Rotation} r
 * @param {ReturnType<typeof toneOf>} outcome The tone of the rotation as a whole, which its landing takes too.
 */
const timeline = (r, outcome) =>
  h('ol', { class: 'timeline' }, r.history?.map((entry, i, history) => {
    const state = entry.action === 'rotation.transitioned' ? entry.state : undefined;
    const tone = state === 'applied' ? outcome : state && tones[state];
    const newDay = i === 0 || date(entry.at) !== date(history[i - 1].at);
    return h('li', { 'data-key': entry.id, class: tone },
      h('div', { class: 'when' }, timeElement(entry.at, clockTime(entry.at)), newDay && h('div', {}, date(entry.at))),
      h('div', { class: 'what' },
        h('p', {},
          state ? [badge(state, tone), ' ', reasonCode(entry.reason)] : h('strong', {}, actions[entry.action] ?? entry.action),
          entry.actor !== 'wobump' && h('span', { class: 'aside' }, ` by ${entry.actor}`)),
        entry.manual_reason && typedText([h('span', { class: 'aside' }, 'Reason: '), entry.manual_reason]),
        message(entry.message, r)));
  }));
