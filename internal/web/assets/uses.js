// The places where the workspaces' code sends a secret into a resource, and what to do about each.

/** @import {Child} from './dom.js' */
/** @import {Use, UseStatus, View} from './types.js' */
import { listUses } from './api.js';
import { command, snippet } from './copy.js';
import { h } from './dom.js';
import { named } from './filters.js';
import { listView } from './list.js';
import { badge, counter, message, secretLink } from './parts.js';
import { bindingYAML } from './yaml.js';

/** @type {UseStatus[]} */
const toFix = ['in_state', 'unbound', 'no_counter', 'unread'];

/** @type {UseStatus[]} */
const statuses = [...toFix, 'bound', 'ignored'];

/** @type {View} */
export const usesView = (context) => listView({
  title: 'Uses',
  noun: 'use',
  intro: "A use is a place where a workspace's code sends a Key Vault secret into a resource. A rotation reaches only the uses that are bound.",
  fields: ['search', 'secret', 'workspace'],
  choices: { status: { 'to fix': '', ...named(statuses), all: statuses.join() }, missed: { 'any use': '', 'missed by rotations': 'true' } },
  load: (query, signal) => listUses({ ...query, status: query.status || toFix.join() }, signal),
  items: ({ uses }) => h('ul', { class: 'troubles', 'aria-label': 'Uses' }, uses.map((u) => useItem(u, nextStep(u)))),
}, context);

/**
 * @param {Use} u
 * @param {Child} [step]
 */
export function useItem(u, step) {
  const place = [u.address && h('code', {}, u.address), u.file && h('code', {}, `${u.file}:${u.line}`), u.variable && counter(u)];
  return h('li', { 'data-key': u.id },
    h('div', { class: 'outcome' }, badge(u.status)),
    h('div', {},
      h('h3', {}, u.secret && [secretLink(u.secret), h('span', { class: 'aside' }, ' in ')], u.workspace),
      h('p', { class: 'aside' }, place.filter(Boolean).flatMap((part, i) => [i > 0 && ' · ', part])),
      message(u.message),
      step));
}

/**
 * The server's message says what is wrong and what to change. This adds what helps with the change.
 * @param {Use} u
 * @returns {Child}
 */
function nextStep(u) {
  const step = (/** @type {Child[]} */ ...words) => h('p', { class: 'message aside' }, ...words);
  if (u.suggested_binding) {
    return [step('Paste this under ', h('code', {}, 'bindings:'), " in the server's configuration, then reload the server."), snippet(bindingYAML(u.suggested_binding))];
  }
  if (u.status === 'in_state' || u.status === 'no_counter') {
    return step("wobump may be able to make this change for you. To see the edits, run this in the code's folder: ", command('wobump migrate .'));
  }
  // A use without an address is a whole workspace that wobump could not read.
  if (u.status === 'unread' && u.address) {
    return step("To check this code on your machine, run terraform init in its folder. Then run: ", command('wobump scan .'));
  }
  return null;
}
