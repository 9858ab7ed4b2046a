// What surrounds a view: the bar, and the warning that the view is out of date.

/** @import {Caller} from './types.js' */
import { h, region } from './dom.js';
import { clockTime, fullTime } from './format.js';
import { patch } from './patch.js';
import { address, currentRoute } from './route.js';

const tabs = [
  { label: 'Overview', href: address.overview(), views: ['overview'] },
  { label: 'Bindings', href: address.bindings(), views: ['bindings', 'secret'] },
  { label: 'Uses', href: address.uses(), views: ['uses'] },
  { label: 'Rotations', href: address.rotations(), views: ['rotations', 'rotation'] },
];

/** @param {{caller?: Caller, updated?: number, signOut: () => void}} [session] Left out before the sign-in. */
export function showBar(session) {
  const { name } = currentRoute();
  patch(region('bar'), [h('div', {},
    h('span', { class: 'brand' }, h('img', { src: 'assets/icon.svg', alt: '', width: 22, height: 22 }), 'wobump'),
    session && [
      h('nav', { 'aria-label': 'Views' }, tabs.map(({ label, href, views }) => h('a', { href, 'aria-current': views.includes(name) && 'page' }, label))),
      h('span', { class: 'updated' }, session.updated !== undefined && `Updated ${clockTime(session.updated)}`),
      h('span', { class: 'caller' }, session.caller && [session.caller.name, session.caller.role, session.caller.workspaces?.join(', ')].filter(Boolean).join(' · ')),
      h('button', { onclick: session.signOut }, 'Sign out'),
    ])]);
}

/** @param {{updated: number, cause: string}} [stale] Left out while the view is up to date. */
export function showStale(stale) {
  patch(region('stale'), stale
    ? [h('p', {}, h('strong', {}, 'Out of date. '), `The page shows the state at ${fullTime(stale.updated)}. ${stale.cause} The page keeps trying.`)]
    : []);
}

/** The banner and the notices float above the view, so the browser is told to keep the focused control clear of them. */
function keepFocusInSight() {
  const gap = 8;
  const [banner, notices] = [region('stale'), region('notice')].map((part) => part.getBoundingClientRect());
  document.documentElement.style.scrollPaddingBlock = `${banner.height + gap}px ${innerHeight - notices.top + gap}px`;
  const focused = document.querySelector('main :focus');
  if (!focused) return;
  const { top, bottom } = focused.getBoundingClientRect();
  if ([banner, notices].some((part) => part.height > 0 && top < part.bottom && bottom > part.top)) focused.scrollIntoView({ block: 'nearest' });
}

const sizes = new ResizeObserver(keepFocusInSight);
sizes.observe(region('stale'));
sizes.observe(region('notice'));
