// The dialog that confirms a change. It lies outside the view, so that an update cannot erase what is typed in it.

/** @import {Child} from './dom.js' */
import { errorMessage } from './api.js';
import { h, region } from './dom.js';
import { refresh } from './poll.js';

/** @typedef {{reason: string|undefined, checked: (name: string) => boolean}} Answer */

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Child} body
 * @property {Child} [options] Made by {@link checkbox}.
 * @property {boolean} [needsReason]
 * @property {string} verb
 * @property {(answer: Answer) => Promise<string>} act Makes the change, and returns the text to announce.
 */

/** @param {Question} question */
export function ask({ title, body, options, needsReason = false, verb, act }) {
  // A double click would otherwise open two dialogs.
  if (document.querySelector('dialog[open]')) return;
  const reason = h('textarea', { name: 'reason', rows: 2, maxlength: 1000, required: needsReason, autofocus: true });
  const failure = h('p', { class: 'failure', role: 'alert' });
  const submit = h('button', { class: 'primary' }, verb);
  const dialog = h('dialog', { 'aria-labelledby': 'question' });
  const form = h('form', { onsubmit },
    h('h2', { id: 'question' }, title),
    body,
    h('label', {}, needsReason ? 'Reason, for the audit trail' : 'Reason, for the audit trail (optional)', reason),
    options,
    failure,
    h('div', { class: 'actions' }, h('button', { type: 'button', onclick: () => dialog.close() }, 'Close'), submit));

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    // Disabling the button would drop the focus.
    if (submit.ariaDisabled) return;
    submit.ariaDisabled = 'true';
    failure.textContent = '';
    const fields = new FormData(form);
    try {
      announce(await act({ reason: reason.value.trim() || undefined, checked: (name) => fields.has(name) }));
      dialog.close();
    } catch (error) {
      if (dialog.open) failure.textContent = errorMessage(error);
      else announce(`${verb} failed. ${errorMessage(error)}`);
    }
    submit.ariaDisabled = null;
    refresh();
  }

  dialog.append(form);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

export const closeDialog = () => document.querySelectorAll('dialog').forEach((dialog) => dialog.close());

/**
 * @param {string} name
 * @param {string} label
 */
export const checkbox = (name, label) => h('label', { class: 'check' }, h('input', { type: 'checkbox', name }), label);

export const targetedOption = () => checkbox('targeted', 'Targeted: if the plan holds changes elsewhere, plan again with only the rotation');

let noticeTimer = 0;

/** @param {string} text */
export function announce(text) {
  const notice = region('notice');
  notice.replaceChildren(h('p', {}, text));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), 10_000);
}
