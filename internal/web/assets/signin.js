// The sign-in form. It stores a token only after the server has accepted it.

import { errorMessage, tryToken } from './api.js';
import { h } from './dom.js';
import { dismissAll } from './notice.js';
import { heading } from './parts.js';
import { keepToken } from './session.js';

/**
 * @param {string} why What ended the last sign-in, if anything did.
 * @param {() => void} done
 */
export function signInForm(why, done) {
  // The next person to sign in may not be allowed to see what the last one did.
  dismissAll();
  // The field has no name, so that the token cannot end up in a URL even if the browser submits the form itself.
  const field = h('input', { type: 'password', id: 'token', required: true, autocomplete: 'off', 'aria-describedby': 'failure' });
  const failure = h('p', { class: 'failure', id: 'failure', role: 'alert' }, why);
  const submit = h('button', { class: 'primary' }, 'Sign in');

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (submit.ariaDisabled) return;
    Object.assign(submit, { ariaDisabled: 'true', textContent: 'Signing in…' });
    failure.textContent = '';
    const candidate = field.value.trim().replace(/^Bearer\s+/i, '');
    try {
      if (/[^ -~]/.test(candidate)) throw new Error('The text has a character that no token has. Copy the token again, without quotes or other text.');
      await tryToken(candidate);
      keepToken(candidate);
      done();
    } catch (error) {
      failure.textContent = errorMessage(error);
      field.select();
    }
    Object.assign(submit, { ariaDisabled: null, textContent: 'Sign in' });
  }

  return h('form', { class: 'sign-in', onsubmit },
    heading('Sign in'),
    h('p', { class: 'aside' }, 'Paste one of the server’s API tokens, or an Entra access token. The page keeps the token in this tab only.'),
    h('label', {}, 'API token', field),
    failure,
    submit);
}
