// Small things that the rest of the player is made of.

/* exported part, reveal */

/**
 * Makes an element. Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function part(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * Scrolls a pane until these rows are in it. `scrollIntoView` would move the page too.
 * @param {HTMLElement} pane
 * @param {Element} first
 * @param {Element} [last]
 */
function reveal(pane, first, last = first) {
  const frame = pane.getBoundingClientRect();
  const top = first.getBoundingClientRect().top - frame.top;
  const height = last.getBoundingClientRect().bottom - frame.top - top;
  const spare = Math.max(0, pane.clientHeight - height);
  const margin = Math.min(spare / 2, 32);
  if (top < margin || top > spare - margin) pane.scrollTop += top - spare / 2;
}
