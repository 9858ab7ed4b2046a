// Numbers and times as words. Times are in the browser's zone.

export const second = 1000;
export const minute = 60 * second;
export const hour = 60 * minute;
export const day = 24 * hour;

/** @type {[number, string][]} */
const units = [[day, 'd'], [hour, 'h'], [minute, 'min'], [second, 's']];

/**
 * Such as "3 h 20 min". A negative duration, which clocks that differ can cause, reads "under 1 s".
 * @param {number} milliseconds
 * @param {1|2} [parts] How many units to give at most.
 */
export function duration(milliseconds, parts = 2) {
  const first = units.findIndex(([size]) => milliseconds >= size);
  if (first < 0) return 'under 1 s';
  let rest = milliseconds;
  const words = [];
  for (const [size, name] of units.slice(first, first + parts)) {
    if (rest >= size) words.push(`${Math.floor(rest / size)} ${name}`);
    rest %= size;
  }
  return words.join(' ');
}

/** @param {string} time */
export const age = (time) => duration(Date.now() - Date.parse(time), 1);

/** @param {Intl.DateTimeFormatOptions} options */
function timeFormat(options) {
  const format = new Intl.DateTimeFormat(undefined, { hourCycle: 'h23', ...options });
  return (/** @type {string|number} */ time) => format.format(new Date(time));
}

export const fullTime = timeFormat({ dateStyle: 'medium', timeStyle: 'long' });
export const clockTime = timeFormat({ timeStyle: 'medium' });
export const dayAndTime = timeFormat({ month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' });
export const date = timeFormat({ dateStyle: 'medium' });

/** @param {number} n */
export const number = (n) => n.toLocaleString('en');

/**
 * @param {number} n
 * @param {string} noun
 */
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;

/** @param {{variable: string, key: string[]}} counter */
export const counterName = ({ variable, key }) => variable + key.map((part) => `[${JSON.stringify(part)}]`).join('');
