// What is wrong with some bindings, with one callout for each cause. Messages differ by the names in them, so the bindings
// are grouped by their reason.

/** @import {Child} from './dom.js' */
/** @import {Binding} from './types.js' */
import { h } from './dom.js';
import { count, number } from './format.js';
import { counter, message, reasonCode, tones, workspaceName } from './parts.js';

/** @param {Binding[]} bindings */
export const bindingMessages = (bindings) =>
  [...Map.groupBy(bindings.filter((b) => b.message), (b) => b.reason || b.message)].map(([cause, same]) =>
    callout(cause, same.some((b) => b.needs_person) ? 'bad' : 'quiet', reasonCode(same[0].reason), same, (b) => b.message));

/**
 * Says why the code does not confirm some bindings. It leaves out a binding whose own message says the same.
 * @param {Binding[]} bindings
 */
export const codeMessages = (bindings) =>
  [...Map.groupBy(bindings.filter((b) => b.code !== 'matches' && b.code_message !== b.message), (b) => b.code)].map(([code, same]) =>
    callout(code, tones[code], code === 'differs' ? 'the code differs.' : 'the code is unread, so wobump cannot check which secret it sends.', same, (b) => b.code_message));

/**
 * Shows the first binding's message. The others are a click away, unless they all have the same message.
 * @param {string} key
 * @param {string} tone
 * @param {Child} cause
 * @param {Binding[]} same
 * @param {(b: Binding) => string} messageOf
 */
function callout(key, tone, cause, same, messageOf) {
  const [first] = same;
  const differ = same.some((b) => messageOf(b) !== messageOf(first));
  const names = [...new Set(same.map(workspaceName))];
  return h('div', { class: `callout ${tone}`, 'data-key': key },
    h('strong', {}, same.length > 3 ? count(same.length, 'binding') : names.join(', ')), cause && ': ', cause,
    differ && h('p', { class: 'aside', 'data-key': 'example' }, `For example, in ${workspaceName(first)}:`),
    message(messageOf(first)),
    (differ || same.length > 3) && h('details', {},
      h('summary', {}, `Show all ${number(same.length)}`),
      same.map((b) => h('div', { 'data-key': b.id }, h('strong', {}, workspaceName(b)), ' ', counter(b), differ && message(messageOf(b))))));
}
