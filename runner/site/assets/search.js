const ROW_HEIGHT = 28;
const lowerNames = entries.map((entry) => entry.name.toLowerCase());

/**
 * Returns the places that have every word of a query, best first: by name, then by anything else.
 * @param {string} query
 * @param {string} kind
 */
function search(query, kind) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  /** @type {number[][]} */
  const ranks = [[], [], [], [], []];
  entries.forEach((entry, place) => {
    const name = lowerNames[place];
    if ((kind && entry.kind !== kind) || !words.every((word) => name.includes(word) || entry.words.includes(word))) return;
    let rank = 4;
    if (words.length === 0) rank = entry.kind === 'model' || entry.kind === 'node' ? 0 : 1;
    else if (name === words[0]) rank = 0;
    else if (words.every((word) => name.includes(word))) rank = name.startsWith(words[0]) ? 1 : 2;
    else if (entry.kind !== 'macro') rank = 3;
    ranks[rank].push(place);
  });
  return ranks.flat();
}

/** Wires the search box to a list that has elements only for the rows in sight. */
function startSearch() {
  const input = byId('search', HTMLInputElement);
  const kind = byId('kind', HTMLSelectElement);
  const scroller = byId('scroller', HTMLElement);
  const list = byId('matches', HTMLElement);
  /** @type {number[]} */
  let matches = [];
  let chosen = -1;

  /** @param {number} row */
  function rowElement(row) {
    const entry = entries[matches[row]];
    const link = make('a', { id: `match-${row}`, href: addressOf(matches[row]), title: entry.name, tabIndex: -1, role: 'option', ariaSelected: String(row === chosen) },
      make('span', { className: 'name' }, entry.name),
      make('span', { className: `kind ${kindColour(entry.kind)}` }, kindName(entry.kind)));
    link.ariaCurrent = location.hash === addressOf(matches[row]) ? 'page' : null;
    link.style.top = `${row * ROW_HEIGHT}px`;
    return link;
  }

  function draw() {
    const first = Math.floor(scroller.scrollTop / ROW_HEIGHT);
    const count = Math.min(matches.length - first, Math.ceil(scroller.clientHeight / ROW_HEIGHT) + 1);
    list.replaceChildren(...Array.from({ length: count }, (_, i) => rowElement(first + i)));
    input.setAttribute('aria-activedescendant', chosen < 0 ? '' : `match-${chosen}`);
  }

  function update() {
    matches = search(input.value, kind.value);
    chosen = input.value && matches.length > 0 ? 0 : -1;
    byId('count', HTMLElement).textContent = `${matches.length.toLocaleString('en')} found`;
    list.style.height = `${matches.length * ROW_HEIGHT}px`;
    scroller.scrollTop = 0;
    draw();
  }

  /** @param {number} step */
  function move(step) {
    chosen = Math.min(Math.max(chosen + step, 0), matches.length - 1);
    const top = chosen * ROW_HEIGHT;
    scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + ROW_HEIGHT - scroller.clientHeight));
    draw();
  }

  const kinds = [...new Set(entries.map((entry) => entry.kind))].sort();
  kind.append(new Option('Everything', ''), ...kinds.map((name) => new Option(kindName(name), name)));
  input.oninput = kind.onchange = update;
  scroller.onscroll = draw;
  addEventListener('hashchange', draw);
  new ResizeObserver(draw).observe(scroller);
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    if (step) {
      event.preventDefault();
      move(step);
    } else if (event.key === 'Enter' && chosen >= 0) {
      location.hash = addressOf(matches[chosen]);
    } else if (event.key === 'Escape' && !input.value) {
      focusView();
    }
  };
  addEventListener('keypress', (event) => {
    if (event.key === '/' && event.target !== input) {
      event.preventDefault();
      input.select();
      input.focus();
    }
  });
  update();
}
