/**
 * @typedef {{id: string, name: string, kind: string, parents?: number[], words: string, status?: string}} Entry
 * @typedef {{name: string, status?: string}} Test
 * @typedef {{name: string, type?: string, description?: string, tags?: string[], tests?: Test[]}} Column
 * @typedef {{facts: [string, string][], tags?: string[], description?: string, about?: string, columns?: Column[], tests?: Test[],
 *   source?: string, compiled?: string, macros?: number[], callers?: number[]}} Page
 * @typedef {{name: string, entry: number, status: string, worker: string, start: number, end: number,
 *   message?: string, critical?: boolean}} Span
 * @typedef {{command: string, started: string, spans: Span[]}} Run
 */

/** @type {{project: string, overview: string, tests: number, entries: Entry[], run: Run | null}} */
const site = JSON.parse(byId('index', HTMLScriptElement).text);
const entries = site.entries;
const placeOf = new Map(entries.map((entry, place) => [entry.id, place]));
const parents = entries.map((entry) => entry.parents ?? []);
const children = entries.map(() => /** @type {number[]} */ ([]));
parents.forEach((above, place) => above.forEach((parent) => children[parent].push(place)));

/** @type {string[] | undefined} */
let pageLines;

/**
 * @param {number} place
 * @returns {Page}
 */
function pageOf(place) {
  pageLines ??= byId('pages', HTMLScriptElement).text.split('\n');
  return JSON.parse(pageLines[place]);
}

/**
 * Returns what lies at most depth steps from a place.
 * @param {number} place
 * @param {number[][]} edges parents or children
 * @param {number} depth
 */
function reachable(place, edges, depth) {
  const found = new Set([place]);
  for (let level = [place]; level.length > 0 && depth-- > 0;) {
    level = level.flatMap((from) => edges[from]).filter((next) => !found.has(next) && found.add(next));
  }
  return found;
}

/** @param {number} place */
function addressOf(place) {
  return `#/page/${encodeURIComponent(entries[place].id)}`;
}

/** @param {string} kind */
function kindColour(kind) {
  return { model: 'accent', node: 'other', source: 'good', seed: 'teal', snapshot: 'warn' }[kind] ?? 'faint';
}

/** @param {string | undefined} status */
function statusColour(status) {
  if (status === 'success' || status === 'pass') return 'good';
  if (status === 'warn') return 'warn';
  return !status || status === 'skipped' || status === 'no-op' ? 'faint' : 'bad';
}

/** @param {string} kind */
function kindName(kind) {
  return kind.replaceAll('_', ' ');
}
