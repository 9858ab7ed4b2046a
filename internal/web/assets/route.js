// The URL's fragment holds the view and its filters, so that a link shows the same again.

/** @import {Query} from './types.js' */

/** @typedef {{name: string, id: string, query: Record<string, string|undefined>}} Route */

// An id becomes part of an API path, so it must not hold characters such as "." or "?".
const paths = {
  overview: /^\/?$/,
  bindings: /^\/bindings\/?$/,
  secret: /^\/secrets\/([\w-]+\/[\w-]+)\/?$/,
  rotations: /^\/rotations\/?$/,
  uses: /^\/uses\/?$/,
  rotation: /^\/rotations\/([\w-]+)\/?$/,
};

/** @returns {Route} Its name is empty if there is no such view. */
export function currentRoute() {
  const [path, ...rest] = location.hash.slice(1).split('?');
  const query = Object.fromEntries(new URLSearchParams(rest.join('?')));
  for (const [name, pattern] of Object.entries(paths)) {
    const match = pattern.exec(path);
    if (match) return { name, id: match[1] ?? '', query };
  }
  return { name: '', id: '', query };
}

/**
 * Leaves out what is empty.
 * @param {string} path
 * @param {Query} query
 */
export function withQuery(path, query) {
  const search = new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])));
  return search.size ? `${path}?${search}` : path;
}

/**
 * The present address with some parameters changed.
 * @param {Query} change
 */
export const changedAddress = (change) => withQuery(location.hash.split('?')[0], { ...currentRoute().query, ...change });

export const address = {
  overview: () => '#/',
  bindings: (/** @type {Query} */ query = {}) => withQuery('#/bindings', query),
  rotations: (/** @type {Query} */ query = {}) => withQuery('#/rotations', query),
  uses: (/** @type {Query} */ query = {}) => withQuery('#/uses', query),
  secret: (/** @type {string} */ secret) => `#/secrets/${secret}`,
  rotation: (/** @type {string} */ id) => `#/rotations/${id}`,
};
