// Back and Forward return to where the reader was. The browser cannot do that alone, because a view arrives after its address.

/**
 * How each entry of the tab's history was left. Open <details> count, because they move everything below them.
 * @type {Map<number, {top: number, open: boolean[]}>}
 */
const places = new Map();

let shown = { entry: 0, hash: 'none' };

history.scrollRestoration = 'manual';

const allDetails = () => [...document.querySelectorAll('details')];

/**
 * Draws a view. If the view belongs to another entry of the history, this then scrolls to that entry's place, or to the top.
 * @param {() => void} draw
 */
export function keepingPlace(draw) {
  const left = shown;
  // A link to the present address adds no entry, but it can erase the entry's state.
  if (!history.state) history.replaceState({ entry: location.hash === left.hash ? left.entry : Math.random() }, '');
  shown = { entry: history.state.entry, hash: location.hash };
  if (shown.entry === left.entry) return draw();

  places.set(left.entry, { top: scrollY, open: allDetails().map((details) => details.open) });
  draw();
  const { top = 0, open = [] } = places.get(shown.entry) ?? {};
  for (const [i, details] of allDetails().entries()) details.open = open[i] ?? false;
  scrollTo(0, top);
}
