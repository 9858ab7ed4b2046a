// What lasts as long as the tab: the token, and the requests that got no answer. The token is never in an address or a
// cookie, so no other site can make the browser send it.

// Servers under different prefixes of one host must not be sent each other's tokens.
const key = `wobump.token:${location.pathname}`;

export const token = () => sessionStorage.getItem(key);

/** @param {string} value */
export const keepToken = (value) => sessionStorage.setItem(key, value);

export const forgetToken = () => sessionStorage.removeItem(key);

/** @typedef {{at: number, mark: string}} Attempt */

/** @param {string} id */
const attemptKey = (id) => `wobump.attempt:${location.pathname}:${id}`;

/** @type {(id: string) => Attempt|undefined} */
export const unansweredAttempt = (id) => JSON.parse(sessionStorage.getItem(attemptKey(id)) ?? 'null') ?? undefined;

/** @type {(id: string, attempt: Attempt) => void} */
export const keepAttempt = (id, attempt) => sessionStorage.setItem(attemptKey(id), JSON.stringify(attempt));

/** @param {string} id */
export const forgetAttempt = (id) => sessionStorage.removeItem(attemptKey(id));
