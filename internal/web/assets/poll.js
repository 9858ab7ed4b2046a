// The loop that keeps the page up to date. One round runs at a time, and none while the tab is hidden.

const shortestPause = 2_000;
const longestPause = 30_000;
/** The pause is this many times as long as the last update took, so that one tab uses at most about a fifth of a slow server's time. */
const pausePerRound = 4;

/** @typedef {(signal: AbortSignal) => Promise<void>} Work It must show nothing once the signal is aborted. */

/** @type {Work|undefined} */
let round;
/** @type {Set<Work>} */
const extras = new Set();
let controller = new AbortController();
let timer = 0;

/** @param {Work} work */
export function startPolling(work) {
  round = work;
  refresh();
}

export function stopPolling() {
  round = undefined;
  refresh();
}

/**
 * Adds work to each round, until the function that it returns is called.
 * @param {Work} work
 */
export function alsoPoll(work) {
  extras.add(work);
  refresh();
  return () => extras.delete(work);
}

/**
 * Drops the round that is under way, and starts another.
 * @param {number} [delay] In milliseconds.
 */
export function refresh(delay = 0) {
  controller.abort();
  controller = new AbortController();
  clearTimeout(timer);
  if (round && !document.hidden) timer = setTimeout(run, delay, controller.signal);
}

/** @param {AbortSignal} signal */
async function run(signal) {
  const began = performance.now();
  await Promise.all([round, ...extras].map((work) => work?.(signal)));
  if (!signal.aborted) refresh(Math.min(Math.max(pausePerRound * (performance.now() - began), shortestPause), longestPause));
}

document.addEventListener('visibilitychange', () => refresh());
