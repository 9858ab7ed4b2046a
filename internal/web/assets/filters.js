// The filters of a list. Each keeps its state in the URL, so that a filtered list can be shared.

/** @import {Query, ViewContext} from './types.js' */
import { h } from './dom.js';
import { refresh } from './poll.js';

/** @typedef {(query: Query) => string} ListAddress */

/** How long typing must pause before the server is asked, in milliseconds. */
const typingPause = 200;

/**
 * @param {ListAddress} list
 * @param {ViewContext['query']} query
 * @param {Query} change
 */
const withFilter = (list, query, change) => list({ ...query, cursor: undefined, ...change });

/**
 * @param {ListAddress} list
 * @param {ViewContext['query']} query
 * @param {string} label
 */
export function searchBox(list, query, label) {
  /** @param {Event} event */
  const oninput = ({ target }) => {
    history.replaceState(null, '', withFilter(list, query, { search: /** @type {HTMLInputElement} */ (target).value }));
    refresh(typingPause);
  };
  return h('input', {
    type: 'search', name: 'search', value: query.search ?? '', placeholder: label, 'aria-label': label,
    maxlength: 200, autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false', oninput,
  });
}

/**
 * @param {ListAddress} list
 * @param {ViewContext['query']} query
 * @param {string} name The parameter.
 * @param {string[]} values
 */
export function choices(list, query, name, values) {
  const chosen = (query[name] ?? '').split(',');
  return h('nav', { class: 'choices', 'aria-label': `Filter by ${name}` }, ['', ...values].map((value) =>
    h('a', { href: withFilter(list, query, { [name]: value }), 'aria-current': chosen.includes(value) && 'true' }, value || 'all')));
}

/**
 * Says which secret or workspace a link has narrowed the list to.
 * @param {ListAddress} list
 * @param {ViewContext['query']} query
 */
export const activeFilterNotes = (list, query) =>
  ['secret', 'workspace'].map((name) => query[name] && h('p', { class: 'narrowing', 'data-key': name },
    `Only the ${name} `, h('strong', {}, query[name]), '. ', h('a', { href: withFilter(list, query, { [name]: undefined }) }, `Show every ${name}`)));

/**
 * @param {ListAddress} list
 * @param {ViewContext['query']} query
 * @param {string|null} next
 */
export const pager = (list, query, next) =>
  (query.cursor || next) && h('nav', { class: 'pager', 'aria-label': 'Pages', 'data-key': `after ${query.cursor}` },
    query.cursor && h('a', { class: 'button', href: withFilter(list, query, {}), 'data-key': 'first' }, 'First page'),
    next && h('a', { class: 'button', href: list({ ...query, cursor: next }), 'data-key': 'next' }, 'Next page'));
