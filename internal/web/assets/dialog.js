// The dialog that confirms a request. It lies outside the view, so that an update cannot erase what is typed in it.

/** @import {Leaf} from './dom.js' */
/** @import {Outcome, Question} from './request.js' */
/** @import {Attempt} from './session.js' */
import { errorMessage } from './api.js';
import { h } from './dom.js';
import { fullTime } from './format.js';
import { announce, dismiss } from './notice.js';
import { patch } from './patch.js';
import { alsoPoll, refresh } from './poll.js';
import { prose } from './prose.js';
import { ChangeRequest } from './request.js';

/** For this many milliseconds a new dialog takes no input, so that the second half of a double tap cannot answer it. */
const doubleTap = 500;

export const targetedLabel = 'Targeted: if the plan also changes other resources, plan again with only the rotated resources';

/** @param {Question} question */
export function ask(question) {
  const { id, title } = question;
  const request = new ChangeRequest(question);
  const status = { sending: false, failure: '', unreadable: '' };
  const form = h('form', { inert: true, onsubmit });
  const dialog = h('dialog', { 'aria-label': title, onclose }, form);
  const render = () => patch(form, content(request, status));
  /** @param {Leaf[]} news What became of the request after its dialog was closed. */
  const report = (...news) => announce(id, [h('strong', {}, `${title}: `), ...news], true);

  /** @param {AbortSignal} signal */
  async function update(signal) {
    if (status.sending) return;
    const problem = await request.check(signal).then(() => '', errorMessage);
    if (signal.aborted) return;
    status.unreadable = problem;
    render();
  }

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (status.sending || !request.offer) return;
    const fields = new FormData(form);
    Object.assign(status, { sending: true, failure: '', unreadable: '' });
    // This drops a check that is under way, whose result could be older than the one that the sending makes.
    refresh();
    render();
    try {
      const answer = { reason: String(fields.get('reason')).trim() || undefined, checked: (/** @type {string} */ name) => fields.has(name) };
      // The form is submitted only once the box under the changes is checked.
      succeed(await request.send(answer, request.changes().join('\n')));
    } catch (error) {
      status.failure = errorMessage(error);
      if (!dialog.open) report(failureText(request, status.failure));
    }
    status.sending = false;
    render();
    refresh();
  }

  /** @param {Outcome} outcome */
  function succeed({ text, address, important = false }) {
    if (!dialog.open) return report(text, ' ', address && h('a', { href: address }, 'Follow it'));
    dialog.close();
    if (address) location.hash = address;
    announce(id, text, important);
  }

  function onclose() {
    stopUpdates();
    dialog.remove();
    if (status.sending) report('Still sending. The result will show here.');
  }

  dismiss(id);
  render();
  document.body.append(dialog);
  dialog.showModal();
  const stopUpdates = alsoPoll(update);
  setTimeout(() => {
    form.inert = false;
    form.querySelector('textarea')?.focus({ preventScroll: true });
  }, doubleTap);
}

export const closeDialog = () => document.querySelectorAll('dialog').forEach((dialog) => dialog.close());

/**
 * @param {ChangeRequest} request
 * @param {{sending: boolean, failure: string, unreadable: string}} status
 */
function content(request, { sending, failure, unreadable }) {
  const { question: { title, needsReason }, offer, stop, attempt } = request;
  const isInDoubt = attempt && !sending && !stop;
  const problem = failure || (unreadable && `The page cannot check the current state, and keeps trying. ${unreadable}`);
  return [
    h('h2', {}, title),
    h('div', { class: 'stack', 'data-key': 'body' }, offer?.body ?? (!stop && h('p', { class: 'aside' }, 'Loading…'))),
    h('label', { hidden: !!stop }, needsReason ? 'Reason, for the audit trail' : 'Reason, for the audit trail (optional)',
      h('textarea', { name: 'reason', rows: 2, maxlength: 1000, required: needsReason })),
    h('div', { class: 'stack', 'data-key': 'options' }, Object.entries(offer?.options ?? {}).map(([name, label]) => label && checkbox(name, label))),
    h('div', { class: 'stack', 'data-key': 'news', role: 'alert' },
      stop && h('p', { class: 'callout doubt' }, stop.obstacle),
      changesNote(request.changes()),
      !stop && problem && h('p', { class: 'failure' }, prose(problem)),
      isInDoubt && h('p', { class: 'callout doubt' }, doubtText(attempt))),
    h('div', { class: 'actions' },
      h('button', { type: 'button', onclick: closeDialog }, 'Close'),
      // Disabling the button would drop the focus.
      offer && h('button', { class: 'primary', 'data-key': 'send', 'aria-disabled': sending && 'true' }, sending ? 'Sending…' : offer.verb)),
  ];
}

/**
 * The key makes a new, unchecked box whenever the changes differ.
 * @param {string[]} changes
 */
const changesNote = (changes) =>
  changes.length > 0 && h('div', { class: 'callout doubt changes stack', 'data-key': changes.join('\n') },
    h('strong', {}, 'Something changed while this dialog was open.'),
    h('ul', {}, changes.map((change) => h('li', { class: 'message' }, change))),
    checkbox('read', 'I have read this, and want to continue', true));

/**
 * @param {string} name
 * @param {string} label
 */
const checkbox = (name, label, required = false) => h('label', { class: 'check', 'data-key': name }, h('input', { type: 'checkbox', name, required }), label);

/** @param {Attempt} attempt */
const doubtText = ({ at }) =>
  `Your request of ${fullTime(at)} got no clear answer, so it may have arrived. It is safe to send it again from this tab: nothing is done twice.`;

/**
 * Says how a request failed, for a person who has closed its dialog.
 * @param {ChangeRequest} request
 * @param {string} failure
 */
const failureText = ({ stop, attempt }, failure) => stop?.obstacle ?? (attempt ? `${failure} ${doubtText(attempt)}` : failure);
