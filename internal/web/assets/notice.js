// The notices at the bottom of the page, which say how a request ended.

/** @import {Child} from './dom.js' */
import { h, region } from './dom.js';
import { patch } from './patch.js';

/** How long a notice shows unless it must be dismissed, in milliseconds. */
const lifetime = 8_000;

/**
 * A request has at most one notice, under the request's id.
 * @type {Map<string, {content: Child, stays: boolean, view: string, timer: number}>}
 */
const notices = new Map();

/**
 * @param {string} id
 * @param {Child} content
 * @param {boolean} stays It shows until it is dismissed. Any other notice ends soon, or when the view is left.
 */
export function announce(id, content, stays) {
  clearTimeout(notices.get(id)?.timer);
  notices.set(id, { content, stays, view: location.hash, timer: stays ? 0 : setTimeout(dismiss, lifetime, id) });
  render();
}

/** @param {string} id */
export function dismiss(id) {
  clearTimeout(notices.get(id)?.timer);
  notices.delete(id);
  render();
}

export const dismissAll = () => [...notices.keys()].forEach(dismiss);

const render = () =>
  patch(region('notice'), [...notices].map(([id, { content }]) =>
    h('div', { 'data-key': id }, h('p', {}, content), h('button', { onclick: () => dismiss(id) }, 'Dismiss'))));

addEventListener('hashchange', () => {
  for (const [id, { stays, view }] of notices) {
    if (!stays && view !== location.hash) dismiss(id);
  }
});
