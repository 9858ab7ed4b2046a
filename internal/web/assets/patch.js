// Each update builds its view anew, and this module changes only the nodes that differ. A node that stays keeps its
// focus, its selection and what was typed into it. `data-key` tells siblings with the same tag apart.

/**
 * Makes an element's children like the given ones.
 * @param {Element} parent
 * @param {Node[]} wanted
 */
export function patch(parent, wanted) {
  const spare = Map.groupBy(parent.childNodes, identity);
  const nodes = wanted.map((next) => {
    const old = spare.get(identity(next))?.shift();
    return old ? update(old, next) : next;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  arrange(parent, nodes);
}

/** @param {Node} node */
const identity = (node) => (node instanceof Element ? `${node.tagName} ${node.getAttribute('data-key')}` : 'text');

/**
 * @param {Node} old
 * @param {Node} next
 */
function update(old, next) {
  if (!(old instanceof Element && next instanceof Element)) {
    if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    // Whether a <details> is open is the reader's choice.
    if (name !== 'open' && !next.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old instanceof HTMLElement && next instanceof HTMLElement) {
    old.onclick = next.onclick;
    old.oninput = next.oninput;
  }
  if (old instanceof HTMLInputElement && next instanceof HTMLInputElement && old.value !== next.value) old.value = next.value;
  patch(old, [...next.childNodes]);
  return old;
}

/**
 * Puts the nodes in order. A node that has the focus or the selection is never moved, since it would lose them.
 * @param {Element} parent
 * @param {Node[]} nodes
 */
function arrange(parent, nodes) {
  const inUse = [document.activeElement, getSelection()?.anchorNode ?? null];
  let place = parent.firstChild;
  for (const node of nodes) {
    if (node.parentNode === parent && inUse.some((used) => node.contains(used))) {
      while (place && place !== node) {
        const passed = place;
        place = place.nextSibling;
        passed.remove();
      }
    }
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
}
