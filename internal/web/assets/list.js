// What every list has: its filters, the count of matches, and its pages. The server does the filtering and the paging, so the
// browser never loads more than one page.

/** @import {Child} from './dom.js' */
/** @import {Field} from './filters.js' */
/** @import {Page, Query, RenderedView, ViewContext} from './types.js' */
import { CallError } from './api.js';
import { h } from './dom.js';
import { choices, field } from './filters.js';
import { count } from './format.js';
import { heading } from './parts.js';
import { changedAddress } from './route.js';

const pageSize = 50;

/**
 * @template Reply
 * @typedef {object} List
 * @property {string} title
 * @property {string} noun What one item is called.
 * @property {string} [intro]
 * @property {Field[]} fields
 * @property {Record<string, Record<string, string>>} choices For each parameter that is picked, its values by their labels.
 * @property {(query: Query, signal: AbortSignal) => Promise<Reply>} load
 * @property {(page: Reply) => Child|Promise<Child>} items
 * @property {(page: Reply, filters: ViewContext['query']) => Child} [action]
 */

/**
 * @template Reply
 * @param {List<Reply>} list
 * @param {ViewContext} context
 * @returns {Promise<RenderedView>}
 */
export async function listView(list, { query, signal }) {
  const filters = Object.fromEntries([...list.fields, ...Object.keys(list.choices)].map((name) => [name, query[name]?.trim()]));
  const { page, fault } = await list.load({ ...filters, cursor: query.cursor, limit: pageSize, count: 'true' }, signal).then((page) => ({ page }), asRefusal);
  const items = page?.count.matches > 0 && await list.items(page);
  const isAtAField = list.fields.some((name) => name === fault?.field);
  return {
    title: list.title,
    content: h('div', {},
      h('header', { class: 'title' }, heading(list.title), page && list.action?.(page, filters)),
      list.intro && h('p', { class: 'intro aside', 'data-key': 'intro' }, list.intro),
      h('div', { class: 'fields' }, list.fields.map((name) => field(name, query, name === fault?.field ? fault.detail : undefined))),
      h('div', { class: 'filters' }, Object.entries(list.choices).map(([name, values]) => choices(name, query, values))),
      fault && !isAtAField && h('p', { class: 'failure', role: 'alert', 'data-key': 'refusal' }, fault.detail),
      page && matches(page.count, list.noun),
      items,
      pager(query.cursor, page)),
  };
}

/**
 * A refused filter is the reader's to correct. Any other error means that the list cannot be shown.
 * @param {unknown} error
 * @returns {{fault: {field: string, detail: string}}}
 */
function asRefusal(error) {
  if (error instanceof CallError && error.problem?.faults) return { fault: error.problem.faults[0] };
  throw error;
}

/**
 * @param {Page['count']} found
 * @param {string} noun
 */
function matches({ matches: n, capped }, noun) {
  const text = n === 0 ? `No ${noun} matches.` : `${capped ? 'More than ' : ''}${count(n, noun)} ${n === 1 ? 'matches' : 'match'}.`;
  return h('p', { class: n === 0 ? 'matches empty' : 'matches', role: 'status', 'data-key': 'matches' }, text);
}

/**
 * @param {string|undefined} cursor That of the page which is shown.
 * @param {Page} [page] Left out if the server refused the request.
 */
function pager(cursor, page) {
  const link = (/** @type {string} */ label, /** @type {string|undefined} */ to) =>
    h('a', { class: 'button', href: changedAddress({ cursor: to }), 'data-key': label }, label);
  // Each page has a new pager, so that the focus moves from the link to the heading.
  return h('nav', { class: 'pager', 'aria-label': 'Pages', 'data-key': `at ${cursor}` },
    cursor && link('First page', undefined),
    page?.previous_cursor && link('Previous page', page.previous_cursor),
    page?.next_cursor && link('Next page', page.next_cursor));
}
