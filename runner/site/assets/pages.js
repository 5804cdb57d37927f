/**
 * @param {string} text
 * @param {string} [colour]
 */
function chip(text, colour = '') {
  return make('span', { className: `chip ${colour}` }, text);
}

/** @param {Child[]} items */
function chips(items) {
  return items.some(Boolean) && make('div', { className: 'chips' }, items);
}

/** @param {Test[]} [tests] */
function testChips(tests = []) {
  return chips(tests.map((test) => {
    const colour = statusColour(test.status);
    return chip(colour === 'good' ? `✓ ${test.name}` : test.status ? `${test.name}: ${test.status}` : test.name, colour);
  }));
}

/** @param {number[]} [places] */
function links(places = []) {
  return chips(places.map((place) => make('a', { href: addressOf(place), className: 'chip' }, entries[place].name)));
}

/**
 * @param {string} heading
 * @param {Child} content
 */
function section(heading, content) {
  return content && make('section', {}, make('h2', {}, heading), content);
}

/** @param {Column[] | undefined} columns */
function columnTable(columns) {
  return columns && table(['Name', 'Type', 'Description', 'Tags', 'Tests'], columns.map((column) => [
    make('code', {}, column.name),
    column.type && make('code', { className: 'faint' }, column.type),
    prose(column.description),
    chips((column.tags ?? []).map((tag) => chip(tag))),
    testChips(column.tests),
  ]));
}

/**
 * @param {Page} page
 * @param {RegExp} sourceTokens
 */
function codeTabs(page, sourceTokens) {
  const versions = Object.entries({ Source: page.source ?? '', Compiled: page.compiled ?? '' }).filter(([, code]) => code.trim());
  const shown = make('div', {});
  const buttons = versions.map(([label], i) => make('button', { onclick: () => show(i) }, label));

  /** @param {number} chosen */
  function show(chosen) {
    buttons.forEach((button, i) => { button.ariaPressed = String(i === chosen); });
    const [label, code] = versions[chosen];
    shown.replaceChildren(codeBlock(code.trim(), label === 'Source' ? sourceTokens : SQL_TOKEN));
  }

  if (versions.length === 0) return null;
  show(0);
  return make('div', {}, versions.length > 1 && chips(buttons), shown);
}

/** @param {string} value */
function factValue(value) {
  return /^https?:\/\/\S+$/.test(value) ? make('a', { href: value }, value) : value;
}

/** @param {number} place */
function entryView(place) {
  const entry = entries[place];
  const page = pageOf(place);
  const isMacro = entry.kind === 'macro';
  return make('article', {},
    make('h1', {}, entry.name),
    chips([
      chip(kindName(entry.kind), kindColour(entry.kind)),
      entry.status && chip(`last run: ${entry.status}`, statusColour(entry.status)),
      ...(page.tags ?? []).map((tag) => chip(`tag: ${tag}`)),
      !isMacro && make('a', { href: `#/lineage/${encodeURIComponent(entry.id)}` }, 'Show its lineage'),
    ]),
    prose(page.description),
    make('dl', {}, page.facts.flatMap(([name, value]) => [make('dt', {}, name), make('dd', {}, factValue(value))])),
    section('Its source', prose(page.about)),
    troubleList(site.run?.spans.filter((span) => span.entry === place) ?? []),
    section(isMacro ? 'Arguments' : 'Columns', columnTable(page.columns)),
    section('Tests', testChips(page.tests)),
    section('Reads', links(parents[place])),
    section('Is read by', links(children[place])),
    section('Calls', links(page.macros)),
    section('Code', codeTabs(page, entry.kind === 'node' ? YAML_TOKEN : SQL_TOKEN)),
    section('Is called by', links(page.callers)));
}

function overviewView() {
  const counts = new Map(['model', 'node', 'source', 'seed', 'snapshot', 'test'].map((kind) => [kind, 0]));
  for (const { kind } of entries) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  counts.set('test', site.tests);
  return make('article', {},
    make('h1', {}, site.project),
    make('div', { className: 'tiles' }, [...counts].filter(([, count]) => count > 0).map(([kind, count]) => {
      const [number, ...noun] = counted(count, kindName(kind)).split(' ');
      return make('div', {}, make('b', {}, number), noun.join(' ').replace(/siss$/, 'ses').replace(/rys$/, 'ries'));
    })),
    prose(site.overview),
    site.run && section('Last run', make('div', {}, runSummary(site.run), make('p', {}, make('a', { href: '#/run' }, 'Show its timeline')))),
    troubleList(site.run?.spans ?? []),
    make('p', { className: 'faint' }, 'Press / to search, the arrow keys to choose and Enter to open.'));
}

/** @param {string} id */
function missingView(id) {
  return make('article', {}, make('h1', {}, 'Not in this project'), make('p', {}, `Nothing here has the id ${id}.`));
}
