// Signs in, then shows the view that the URL names and keeps it up to date.

/** @import {Caller, RenderedView, View} from './types.js' */
import { CallError, errorMessage, getCaller } from './api.js';
import { bindingsView } from './bindings.js';
import { closeDialog } from './dialog.js';
import { h, region } from './dom.js';
import { showBar, showStale } from './frame.js';
import { overviewView } from './overview.js';
import { heading, message } from './parts.js';
import { patch } from './patch.js';
import { refresh, startPolling, stopPolling } from './poll.js';
import { rotationView } from './rotation.js';
import { rotationsView } from './rotations.js';
import { currentRoute } from './route.js';
import { keepingPlace } from './scroll.js';
import { secretView } from './secret.js';
import { forgetToken, token } from './session.js';
import { signInForm } from './signin.js';
import { usesView } from './uses.js';

/** @type {Record<string, View|undefined>} */
const views = { overview: overviewView, bindings: bindingsView, secret: secretView, rotations: rotationsView, rotation: rotationView, uses: usesView };

const main = region('main');

/** @type {Caller|undefined} */
let caller;
/**
 * The view that is shown, without its filters, and when it was last loaded successfully.
 * @type {{viewKey: string, updated?: number}|undefined}
 */
let shown;

/** @param {AbortSignal} signal */
async function update(signal) {
  const { name, id, query } = currentRoute();
  const viewKey = `${name} ${id}`;
  try {
    // A reload of the server's configuration can change a token's role.
    caller = await getCaller(signal);
    const view = await views[name]?.({ id, query, caller, signal });
    if (signal.aborted) return;
    show(view ?? errorView('There is no such page', 'Check the address, or choose a view above.'), viewKey, Date.now());
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof CallError && (error.status === 401 || error.status === 403)) {
      signOut(`You were signed out. ${error.message}`);
    } else if (shown?.viewKey === viewKey && shown.updated) {
      showStale({ updated: shown.updated, cause: errorMessage(error) });
      document.title = 'Out of date · wobump';
    } else {
      show(errorView('This view cannot be shown', errorMessage(error)), viewKey);
    }
  }
  main.ariaBusy = null;
}

/**
 * @param {string} title
 * @param {string} text
 * @returns {RenderedView}
 */
const errorView = (title, text) => ({ title, content: h('div', { 'data-key': 'apology' }, h('header', { class: 'title' }, heading(title)), message(text)) });

/**
 * @param {RenderedView} view
 * @param {string} viewKey
 * @param {number} [updated]
 */
function show({ title, content }, viewKey, updated) {
  const focused = document.activeElement;
  const isNewView = shown?.viewKey !== viewKey;
  shown = { viewKey, updated };
  document.title = `${title} · wobump`;
  showBar({ caller, updated, signOut: () => signOut() });
  showStale();
  keepingPlace(() => (isNewView ? main.replaceChildren(content) : patch(main, [content])));
  // Move the focus to the heading of a new view, or if the focused element has gone, as a Retry button does once it is
  // used.
  if (isNewView || !focused?.isConnected) main.querySelector('h1')?.focus({ preventScroll: true });
}

function begin() {
  showBar({ signOut: () => signOut() });
  main.replaceChildren(h('p', { class: 'aside' }, 'Loading…'));
  startPolling(update);
}

function signOut(why = '') {
  stopPolling();
  forgetToken();
  closeDialog();
  caller = shown = undefined;
  main.ariaBusy = null;
  document.title = 'Sign in · wobump';
  showBar();
  showStale();
  main.replaceChildren(signInForm(why, begin));
  main.querySelector('input')?.focus();
}

addEventListener('hashchange', () => {
  if (!token()) return;
  closeDialog();
  main.ariaBusy = 'true';
  refresh();
});

// What was shown when the tab was hidden may be hours old, so it is dimmed until the next round.
document.addEventListener('visibilitychange', () => {
  if (token()) main.ariaBusy = 'true';
});

if (token()) begin();
else signOut();
