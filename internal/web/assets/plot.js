// The time from change to applied, a dot for each rotation. Positions across are percentages, so
// the plot fits any width and its text keeps its size.

/** @import {Rotation} from './types.js' */
import { h, svg } from './dom.js';
import { clockTime, count, day, dayAndTime, duration, hour, minute, second } from './format.js';
import { empty, facts } from './parts.js';
import { address } from './route.js';
import { rotationTable, timeToLand } from './tables.js';

const height = 180;

/** The scale is logarithmic, since a run takes a minute and a hold can take a week. */
const scaleSteps = [second, 10 * second, minute, 10 * minute, hour, 6 * hour, day, 7 * day, 30 * day, 400 * day];

/** @param {Rotation[]} applied */
export function plot(applied) {
  if (applied.length === 0) return empty('No rotation has been applied yet.');
  const slowestFirst = applied.toSorted((a, b) => timeToLand(b) - timeToLand(a));
  const times = slowestFirst.map(timeToLand).reverse();
  const [median, p95, longest] = [0.5, 0.95, 1].map((share) => times[Math.ceil(share * times.length) - 1]);
  const description = `The last ${count(applied.length, 'applied rotation')}: half took ${duration(median)} or less, and the slowest took ${duration(longest)}.`;
  return h('figure', { class: 'plot' },
    facts([['Median', duration(median)], ['95th percentile', duration(p95)], ['Slowest', duration(longest)]]),
    chart(applied, longest, description),
    h('figcaption', {}, `The plot shows the last ${count(applied.length, 'applied rotation')}. A higher dot took longer. The scale is logarithmic.`),
    h('details', {}, h('summary', {}, 'Show these rotations as a table, slowest first'), rotationTable(slowestFirst)));
}

/**
 * @param {Rotation[]} applied
 * @param {number} longest
 * @param {string} description
 */
function chart(applied, longest, description) {
  const ticks = scaleSteps.filter((_, i) => i < 3 || scaleSteps[i - 1] < longest);
  const top = Math.max(ticks[ticks.length - 1], longest);
  const y = (/** @type {number} */ took) => (height * (1 - Math.log(Math.max(took, second) / second) / Math.log(top / second))).toFixed(1);

  const landed = (/** @type {Rotation} */ r) => Date.parse(r.finished_at ?? '');
  const end = Math.max(...applied.map(landed));
  const span = Math.max(end - Math.min(...applied.map(landed)), 10 * second);
  const x = (/** @type {number} */ time) => `${(98 - (96 * (end - time)) / span).toFixed(2)}%`;
  const label = span < hour && Date.now() - end < day ? clockTime : dayAndTime;

  return svg('svg', { role: 'img', 'aria-label': description, width: '100%', height },
    ticks.map((tick) => svg('g', {},
      svg('line', { x1: 0, x2: '100%', y1: y(tick), y2: y(tick) }),
      svg('text', { x: -8, y: y(tick), dy: '0.32em', 'text-anchor': 'end' }, duration(tick)))),
    ['start', 'middle', 'end'].map((anchor, i) => {
      const time = end - span + (i * span) / 2;
      return svg('text', { x: x(time), y: height + 20, 'text-anchor': anchor, class: anchor }, label(time));
    }),
    // The table has the same links for the keyboard, without a stop at every dot.
    applied.map((r) => svg('a', { href: address.rotation(r.id), tabindex: -1, 'data-key': r.id },
      svg('circle', { cx: x(landed(r)), cy: y(timeToLand(r)), r: 4.5 },
        svg('title', {}, `${r.secret} in ${r.workspace}: ${duration(timeToLand(r))}`)))));
}
