// The loop that keeps the page up to date. One round runs at a time, and none while the tab is hidden.

const shortestPause = 2_000;
const longestPause = 30_000;
/** The pause is this many times as long as the last update took, so that one tab uses at most about a fifth of a slow server's time. */
const pausePerRound = 4;

/** @type {((signal: AbortSignal) => Promise<void>)|undefined} */
let round;
let controller = new AbortController();
let timer = 0;

/** @param {(signal: AbortSignal) => Promise<void>} work It must show nothing once the signal is aborted. */
export function startPolling(work) {
  round = work;
  refresh();
}

export function stopPolling() {
  round = undefined;
  refresh();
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
  await round?.(signal);
  if (!signal.aborted) refresh(Math.min(Math.max(pausePerRound * (performance.now() - began), shortestPause), longestPause));
}

document.addEventListener('visibilitychange', () => refresh());
