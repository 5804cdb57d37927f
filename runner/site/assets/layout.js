const BOX = { width: 190, height: 30 };
const CELL = { width: 250, height: 44 };

/** @typedef {{place: number, x: number, y: number}} Box */

/**
 * Splits places into layers, each of which reads only earlier ones.
 * @param {Set<number>} places
 */
function layersOf(places) {
  const waiting = new Map([...places].map((place) => [place, parents[place].filter((parent) => places.has(parent)).length]));
  const layers = [];
  for (let layer = [...places].filter((place) => waiting.get(place) === 0); layer.length > 0;) {
    layers.push(layer);
    layer = layer.flatMap((place) => children[place]).filter((child) => {
      const left = (waiting.get(child) ?? 0) - 1;
      waiting.set(child, left);
      return left === 0;
    });
  }
  return layers;
}

/**
 * Moves each place that reads nothing to just before its first reader, so that its edges do not run behind other boxes.
 * @param {number[][]} layers
 */
function pullInputsForward(layers) {
  const depths = new Map(layers.flatMap((layer, depth) => layer.map((place) => /** @type {const} */ ([place, depth]))));
  for (const place of layers[0]?.splice(0) ?? []) {
    const firstRead = children[place].reduce((first, child) => Math.min(first, depths.get(child) ?? Infinity), Infinity);
    layers[firstRead === Infinity ? 0 : firstRead - 1].push(place);
  }
}

/**
 * Sorts each layer by where its neighbours stand, down and up a few times, which uncrosses most edges.
 * @param {number[][]} layers
 */
function untangle(layers) {
  /** @type {Map<number, number>} */
  const heights = new Map();
  const note = (/** @type {number[]} */ layer) => layer.forEach((place, row) => heights.set(place, (row + 0.5) / layer.length));
  layers.forEach(note);
  for (const edges of [parents, children, parents, children, parents]) {
    for (const layer of edges === parents ? layers : layers.toReversed()) {
      const wishes = new Map(layer.map((place) => {
        const near = edges[place].flatMap((other) => heights.get(other) ?? []);
        return [place, near.length > 0 ? near.reduce((sum, height) => sum + height) / near.length : heights.get(place) ?? 0];
      }));
      note(layer.sort((a, b) => (wishes.get(a) ?? 0) - (wishes.get(b) ?? 0)));
    }
  }
}

/**
 * Lays places out from left to right. A layer that would tower over the rest is folded into several columns.
 * @param {Set<number>} places
 */
function layOut(places) {
  const layers = layersOf(places);
  pullInputsForward(layers);
  untangle(layers);
  const tallest = Math.max(24, Math.ceil(2 * Math.sqrt(places.size)));
  /** @type {Map<number, Box>} */
  const boxes = new Map();
  let width = 0;
  let height = 0;
  for (const layer of layers) {
    const folds = Math.ceil(layer.length / tallest);
    const rows = Math.ceil(layer.length / folds);
    layer.forEach((place, i) => boxes.set(place, { place, x: width + (i % folds) * CELL.width, y: (Math.floor(i / folds) - rows / 2) * CELL.height }));
    width += (folds > 1 ? folds + 1 : 1) * CELL.width;
    height = Math.max(height, rows * CELL.height);
  }
  return { boxes, width: Math.max(width - CELL.width + BOX.width, 1), height: Math.max(height, 1) };
}
