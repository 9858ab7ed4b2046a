// Text to paste into a terminal or a file, with a button that copies it.

import { h } from './dom.js';

/**
 * The text that was just copied. An update of the page builds its button anew, and must not take "Copied" away.
 * @type {string|undefined}
 */
let copied;

/**
 * Each word has its own element, so that a line does not break at the hyphen of a flag.
 * @param {string} text
 */
export const command = (text) =>
  h('span', { class: 'command' }, h('code', {}, text.split(/( )/).map((word) => (word === ' ' ? word : h('span', {}, word)))), copyButton(text));

/** @param {string} text Several lines. */
export const snippet = (text) => h('div', { class: 'snippet' }, h('pre', {}, h('code', {}, text)), copyButton(text));

/** @param {string} text */
function copyButton(text) {
  /** @param {Event} event */
  async function onclick({ target }) {
    const button = /** @type {HTMLElement} */ (target);
    const label = /** @type {Node} */ (button.firstChild);
    copied = (await copy(text, /** @type {Element} */ (button.previousElementSibling))) ? text : undefined;
    label.nodeValue = copied ? 'Copied' : 'Copy it by hand';
    button.onblur = () => {
      copied = undefined;
      label.nodeValue = 'Copy';
    };
  }
  return h('button', { type: 'button', class: 'copy', 'aria-live': 'polite', onclick }, copied === text ? 'Copied' : 'Copy');
}

/**
 * Reports whether the text was copied. If it was not, the text is left selected for the reader to copy.
 * @param {string} text
 * @param {Element} shown The element that shows the text.
 */
async function copy(text, shown) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page on plain HTTP has no navigator.clipboard. The older way copies a selection, which would lose the last line break.
    getSelection()?.selectAllChildren(shown);
    document.oncopy = (event) => {
      event.clipboardData?.setData('text/plain', text);
      event.preventDefault();
    };
    const done = document.execCommand('copy');
    document.oncopy = null;
    return done;
  }
}
