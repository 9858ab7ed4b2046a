// Back and Forward return to where the reader was. The browser cannot do that alone, because a view arrives after its address.

/**
 * How each entry of the tab's history was left. Open <details> count, because they move everything below them.
 * @type {Map<number, {top: number, open: boolean[]}>}
 */
const places = new Map();

/** @type {number|undefined} */
let shownEntry;

history.scrollRestoration = 'manual';

const allDetails = () => [...document.querySelectorAll('details')];

/**
 * Draws a view. If the view belongs to another entry of the history, this then scrolls to that entry's place, or to the top.
 * @param {() => void} draw
 */
export function keepingPlace(draw) {
  if (!history.state) history.replaceState({ entry: Math.random() }, '');
  const { entry } = history.state;
  if (entry === shownEntry) return draw();

  if (shownEntry) places.set(shownEntry, { top: scrollY, open: allDetails().map((details) => details.open) });
  shownEntry = entry;
  draw();
  const { top = 0, open = [] } = places.get(entry) ?? {};
  for (const [i, details] of allDetails().entries()) details.open = open[i] ?? false;
  scrollTo(0, top);
}
