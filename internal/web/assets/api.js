// The calls to /v1. Every address is relative, so that the page works under a prefix.

/** @import {Binding, Caller, Freeze, Query, Rotation, Selector, Status, Use} from './types.js' */
import { withQuery } from './route.js';
import { token } from './session.js';

/** A little longer than the server's own request timeout, so that its error reply arrives. */
const timeout = 25_000;

/** The most that the API puts on a page. */
export const largestPage = 500;

/** @typedef {{signal?: AbortSignal, body?: object, headers?: Record<string, string>}} Options */

/** A call that failed, with a message for a person. Its status is 0 if no answer came. */
export class CallError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   * @param {Record<string, any>} [problem] The whole problem document, if wobump sent one.
   */
  constructor(status, message, problem) {
    super(message);
    this.status = status;
    this.problem = problem;
  }

  /** Whether wobump itself said no. After any other failure, a change may have been made all the same. */
  get isRefusal() {
    return this.problem !== undefined && this.status < 500;
  }
}

/**
 * @param {string} path
 * @param {Options} options
 */
async function exchange(path, { signal, body, headers }) {
  const deadline = AbortSignal.timeout(timeout);
  const response = await fetch(`v1/${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { Authorization: `Bearer ${token()}`, ...(body && { 'Content-Type': 'application/json' }), ...headers },
    body: body && JSON.stringify(body),
    signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
  }).catch(() => {
    throw new CallError(0, deadline.aborted ? 'The server did not answer in time.' : 'The server cannot be reached.');
  });
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return { reply, headers: response.headers };
  if (reply?.detail) throw new CallError(response.status, reply.detail, reply);
  throw new CallError(response.status, `The answer (HTTP ${response.status}) was incomplete, or came from a proxy and not from wobump.`);
}

/** @type {<T>(path: string, options: Options) => Promise<T>} */
const call = async (path, options) => (await exchange(path, options)).reply;

/**
 * @param {AbortSignal} [signal]
 * @returns {Promise<Caller>}
 */
export const getCaller = (signal) => call('caller', { signal });

/**
 * @param {string} candidate A token to check before it is stored.
 * @returns {Promise<Caller>}
 */
export const tryToken = (candidate) => call('caller', { headers: { Authorization: `Bearer ${candidate}` } });

/**
 * @param {AbortSignal} signal
 * @returns {Promise<{bindings: Record<Status, number>, uses: {unread: number}, missed_count: number}>}
 */
export const getSummary = (signal) => call('summary', { signal });

/**
 * @param {Query} query
 * @param {AbortSignal} [signal]
 * @returns {Promise<{bindings: Binding[], next_cursor: string|null}>}
 */
export const listBindings = (query, signal) => call(withQuery('bindings', query), { signal });

/**
 * @param {Query} query
 * @param {AbortSignal} signal
 * @returns {Promise<{uses: Use[], next_cursor: string|null}>}
 */
export const listUses = (query, signal) => call(withQuery('uses', query), { signal });

/**
 * Reads every page, for a view that would mislead if it showed only the first.
 * @template T
 * @param {'bindings'|'rotations'} list
 * @param {Query} query
 * @param {AbortSignal} [signal]
 */
async function everyPage(list, query, signal) {
  /** @type {T[]} */
  const all = [];
  let cursor;
  do {
    /** @type {Record<typeof list, T[]> & {next_cursor: string|null}} */
    const page = await call(withQuery(list, { ...query, limit: largestPage, cursor }), { signal });
    all.push(...page[list]);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return all;
}

/** @type {(query: Query, signal?: AbortSignal) => Promise<Binding[]>} */
export const allBindings = (query, signal) => everyPage('bindings', query, signal);

/** @type {(query: Query, signal?: AbortSignal) => Promise<Rotation[]>} */
export const allRotations = (query, signal) => everyPage('rotations', query, signal);

/**
 * @param {Query} query
 * @param {AbortSignal} signal
 * @returns {Promise<{rotations: Rotation[], next_cursor: string|null}>}
 */
export const listRotations = (query, signal) => call(withQuery('rotations', query), { signal });

/**
 * @param {string} id
 * @param {AbortSignal} [signal]
 * @returns {Promise<Rotation>}
 */
export const getRotation = (id, signal) => call(`rotations/${id}`, { signal });

/**
 * @param {AbortSignal} [signal]
 * @returns {Promise<{freezes: Freeze[]}>}
 */
export const listFreezes = (signal) => call('freezes', { signal });

/**
 * @param {Selector & {reason?: string, targeted: boolean, override_freeze: boolean}} body
 * @param {string} key The idempotency key: a repeated request returns the same rotations.
 * @returns {Promise<{rotations: Rotation[], out_of_scope?: number, repeated: boolean}>}
 */
export async function rotate(body, key) {
  const { reply, headers } = await exchange('rotations', { body, headers: { 'Idempotency-Key': key } });
  return { ...reply, repeated: headers.has('Idempotent-Replayed') };
}

/**
 * @param {string} id
 * @param {{reason?: string, targeted: boolean}} body
 * @returns {Promise<Rotation>}
 */
export const retry = (id, body) => call(`rotations/${id}/retry`, { body });

/**
 * @param {string} id
 * @param {{reason?: string}} body
 * @returns {Promise<Rotation>}
 */
export const cancel = (id, body) => call(`rotations/${id}/cancel`, { body });

/** @param {unknown} error */
export const errorMessage = (error) => (error instanceof Error ? error.message : String(error));
