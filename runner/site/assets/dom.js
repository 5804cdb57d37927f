/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Shows Markdown that purlin rendered without any raw HTML. The page may fetch nothing, so a picture from elsewhere becomes a link.
 * @param {string | undefined} html
 */
function prose(html) {
  if (!html) return null;
  const { content } = make('template', { innerHTML: html });
  for (const picture of content.querySelectorAll('img')) {
    const address = picture.getAttribute('src') ?? '';
    if (!address.startsWith('data:')) picture.replaceWith(make('a', { href: address }, picture.alt || address));
  }
  return make('div', { className: 'prose' }, content);
}

/**
 * Makes a table, without the columns that have nothing in them.
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
function table(headings, rows) {
  const isFilled = headings.map((_, i) => rows.some((cells) => cells[i]));
  const filled = (/** @type {Child[]} */ cells) => cells.filter((_, i) => isFilled[i]);
  return make('div', { className: 'wide' }, make('table', {},
    make('tr', {}, filled(headings).map((heading) => make('th', {}, heading))),
    rows.map((cells) => make('tr', {}, filled(cells).map((cell) => make('td', {}, cell))))));
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** Returns a look-up of the stylesheet's colours as they are now, for drawing on a canvas. */
function palette() {
  /** @type {Record<string, string>} */
  const known = {};
  return (/** @type {string} */ name) => {
    if (!known[name]) {
      const probe = document.body.appendChild(make('i', { hidden: true }));
      probe.style.color = `var(--${name})`;
      known[name] = getComputedStyle(probe).color;
      probe.remove();
    }
    return known[name];
  };
}
