// The filters of a list. Each keeps its state in the URL, so that a filtered list can be shared.

/** @import {ViewContext} from './types.js' */
import { h } from './dom.js';
import { refresh } from './poll.js';
import { changedAddress } from './route.js';

/** How long typing must pause before the server is asked, in milliseconds. */
const typingPause = 200;

/** The label and the placeholder of each parameter that is typed. */
const fields = {
  search: ['Search', 'Any part of a name'],
  secret: ['Secret', 'vault/name'],
  workspace: ['Workspace', 'Full name or id'],
};

/** @typedef {keyof typeof fields} Field */

/**
 * A changed filter starts at the first page again.
 * @param {string} name
 * @param {string} value
 */
const withFilter = (name, value) => changedAddress({ [name]: value, cursor: undefined });

/**
 * @param {Field} name
 * @param {ViewContext['query']} query
 * @param {string} [refusal] Why the server refuses the field's text.
 */
export function field(name, query, refusal) {
  const [label, placeholder] = fields[name];
  /** @param {Event} event */
  const oninput = ({ target }) => {
    history.replaceState(history.state, '', withFilter(name, /** @type {HTMLInputElement} */ (target).value));
    refresh(typingPause);
  };
  return h('div', { class: `field ${name}`, 'data-key': name },
    h('label', {}, label, h('input', {
      type: 'search', name, value: query[name] ?? '', placeholder, oninput,
      maxlength: 500, autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false',
      'aria-invalid': refusal && 'true', 'aria-describedby': `${name}-refusal`,
    })),
    h('p', { class: 'refusal', id: `${name}-refusal`, role: 'status' }, refusal));
}

/**
 * @param {string} name The parameter.
 * @param {ViewContext['query']} query
 * @param {Record<string, string>} values By their labels.
 */
export function choices(name, query, values) {
  const chosen = query[name] ?? '';
  // An address may name several values that have no choice in common.
  const marked = Object.values(values).includes(chosen) ? [chosen] : chosen.split(',');
  return h('nav', { class: 'choices', 'aria-label': `Filter by ${name}` }, Object.entries(values).map(([label, value]) => {
    // The reader may have typed into a field after this link was made.
    const onclick = (/** @type {Event} */ { target }) => /** @type {Element} */ (target).setAttribute('href', withFilter(name, value));
    return h('a', { href: withFilter(name, value), onclick, 'aria-current': marked.includes(value) && 'true' }, label);
  }));
}

/** @param {string[]} values Each is its own label. */
export const named = (values) => Object.fromEntries(values.map((value) => [value, value]));
