/** With more edges than this, they are drawn only once the view is still, and straight. */
const MANY_EDGES = 1500;

/** The graph of the whole project, or of one node's ancestors and descendants. */
class Lineage {
  /**
   * @param {Set<number>} places
   * @param {number} chosen a place, or -1
   */
  constructor(places, chosen) {
    this.layout = layOut(places);
    this.boxes = [...this.layout.boxes.values()];
    this.edges = this.boxes.flatMap((to) => this.boxesOf(parents[to.place]).map((from) => ({ from, to })));
    this.caption = make('p', { className: 'caption', role: 'status' });
    this.port = new Viewport('Lineage graph', this);
    /** @type {Box | undefined} */
    this.chosen = undefined;
    this.choose(this.layout.boxes.get(chosen));
  }

  /** @param {number[]} places */
  boxesOf(places) {
    return places.flatMap((place) => this.layout.boxes.get(place) ?? []);
  }

  /** @param {Box | undefined} box */
  choose(box) {
    this.chosen = box;
    const size = `${counted(this.boxes.length, 'node')} shown`;
    this.caption.replaceChildren(...(box ? [
      make('a', { href: addressOf(box.place) }, entries[box.place].name), ' · ',
      make('a', { href: lineageAddress(box.place) }, 'narrow to its lineage'), ` · ${size}`,
    ] : [size]));
    this.port.redraw();
  }

  fit() {
    const { port, layout } = this;
    port.scale = Math.min((port.width - 48) / layout.width, (port.height - 48) / layout.height, 1.15);
    port.x = (port.width - layout.width * port.scale) / 2;
    port.y = port.height / 2;
    port.redraw();
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} clicks
   */
  point(x, y, clicks) {
    const { port } = this;
    const [atX, atY] = [(x - port.x) / port.scale, (y - port.y) / port.scale];
    const box = this.boxes.find((b) => atX >= b.x && atX <= b.x + BOX.width && atY >= b.y && atY <= b.y + BOX.height);
    port.canvas.title = box ? entries[box.place].name : '';
    port.canvas.style.cursor = box ? 'pointer' : '';
    if (clicks > 0) this.choose(box);
    if (clicks > 1 && box) location.hash = addressOf(box.place);
  }

  /** @param {string} key */
  key(key) {
    const from = this.chosen;
    if (from && (key === 'Enter' || key === 'n')) {
      location.hash = key === 'n' ? lineageAddress(from.place) : addressOf(from.place);
      return true;
    }
    if (!key.startsWith('Arrow')) return false;
    const next = from ? this.neighbour(from, key) : this.boxes[0];
    if (next) {
      this.choose(next);
      this.reveal(next);
    }
    return true;
  }

  /**
   * @param {Box} from
   * @param {string} key
   * @returns {Box | undefined}
   */
  neighbour(from, key) {
    const edges = { ArrowLeft: parents, ArrowRight: children }[key];
    const sign = key === 'ArrowUp' ? -1 : 1;
    const options = edges ? this.boxesOf(edges[from.place]) : this.boxes.filter((box) => box.x === from.x && (box.y - from.y) * sign > 0);
    return options.sort((a, b) => Math.abs(a.y - from.y) - Math.abs(b.y - from.y))[0];
  }

  /** @param {Box} box */
  reveal(box) {
    const { port } = this;
    if (port.scale > 0.5 && this.isInSight(box, -BOX.height)) return;
    port.scale = Math.max(port.scale, 0.8);
    port.pan(port.width / 2 - (box.x + BOX.width / 2) * port.scale - port.x, port.height / 2 - box.y * port.scale - port.y);
  }

  /**
   * @param {Box} box
   * @param {number} margin in pixels
   */
  isInSight(box, margin) {
    const { x, y, scale, width, height } = this.port;
    const [left, top] = [box.x * scale + x, box.y * scale + y];
    return left + BOX.width * scale > -margin && left < width + margin && top + BOX.height * scale > -margin && top < height + margin;
  }

  /** @param {CanvasRenderingContext2D} pen */
  draw(pen) {
    const { port, chosen } = this;
    const colour = palette();
    pen.translate(port.x, port.y);
    pen.scale(port.scale, port.scale);
    const crowded = this.edges.length > MANY_EDGES;
    const edges = crowded ? this.edges.filter(({ from, to }) => this.isInSight(from, 0) && this.isInSight(to, 0)) : this.edges;
    if (!port.moving || edges.length <= MANY_EDGES) this.drawEdges(pen, edges, colour('faint'), crowded ? 0.15 : 0.5, 1);
    this.drawEdges(pen, this.edges.filter(({ from, to }) => from === chosen || to === chosen), colour('accent'), 1, 2);
    for (const box of this.boxes) {
      if (this.isInSight(box, 0)) this.drawBox(pen, box, colour);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {{from: Box, to: Box}[]} edges
   * @param {string} style
   * @param {number} opacity
   * @param {number} pixels
   */
  drawEdges(pen, edges, style, opacity, pixels) {
    Object.assign(pen, { strokeStyle: style, globalAlpha: opacity, lineWidth: pixels / this.port.scale });
    for (const { from, to } of edges) {
      const [x, y, endY] = [from.x + BOX.width, from.y + BOX.height / 2, to.y + BOX.height / 2];
      const bend = (CELL.width - BOX.width) / 2;
      pen.beginPath();
      pen.moveTo(x, y);
      if (edges.length > MANY_EDGES) pen.lineTo(to.x, endY);
      else pen.bezierCurveTo(x + bend, y, to.x - bend, endY, to.x, endY);
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Box} box
   * @param {(name: string) => string} colour
   */
  drawBox(pen, box, colour) {
    const entry = entries[box.place];
    const failed = statusColour(entry.status) === 'bad';
    const tint = colour(failed ? 'bad' : kindColour(entry.kind));
    const isChosen = box === this.chosen;
    if (this.port.scale < 0.35) {
      pen.fillStyle = isChosen ? colour('text') : tint;
      pen.fillRect(box.x, box.y, BOX.width, BOX.height);
      return;
    }
    Object.assign(pen, { fillStyle: isChosen ? tint : colour('panel'), strokeStyle: tint, lineWidth: 1.5 });
    pen.beginPath();
    pen.roundRect(box.x, box.y, BOX.width, BOX.height, 6);
    pen.fill();
    pen.stroke();
    pen.fillStyle = colour(isChosen ? 'page' : 'text');
    pen.fillText(shortened(failed ? `✗ ${entry.name}` : entry.name, BOX.width - 16), box.x + 8, box.y + BOX.height / 2, BOX.width - 16);
  }
}

/** @param {number} place */
function lineageAddress(place) {
  return `#/lineage/${encodeURIComponent(entries[place].id)}`;
}

/** @param {number} place the node to narrow to, or -1 */
function lineageView(place) {
  const view = make('div', { className: 'lineage' });

  /** @param {string} label */
  function depthChoice(label) {
    return make('select', { ariaLabel: label, onchange: show },
      new Option(`All ${label}`, 'Infinity'), [3, 2, 1].map((depth) => new Option(`${label}: ${counted(depth, 'step')}`, String(depth))), new Option(`No ${label}`, '0'));
  }

  const [up, down] = [depthChoice('ancestors'), depthChoice('descendants')];
  const tools = make('div', { className: 'tools' },
    place < 0 ? 'The whole project' : [make('b', {}, entries[place].name), up, down, make('a', { href: '#/lineage' }, 'Show the whole project')],
    make('span', { className: 'keys' }, 'Drag or Shift+arrows to pan · wheel, + or − to zoom · 0 fits · arrows choose · n narrows · Enter opens'));

  function show() {
    const places = place < 0 ? entries.keys() : [...reachable(place, parents, Number(up.value)), ...reachable(place, children, Number(down.value))];
    const graph = new Lineage(new Set([...places].filter((other) => other === place || !['macro', 'test'].includes(entries[other].kind))), place);
    while (tools.nextSibling) tools.nextSibling.remove();
    const kinds = [...new Set(graph.boxes.map((box) => entries[box.place].kind))].sort();
    graph.port.element.append(graph.port.buttons());
    view.append(graph.port.element, make('div', { className: 'footing' }, graph.caption, legend(kinds.map((kind) => [kindName(kind), kindColour(kind)]))));
  }

  view.append(tools);
  show();
  return view;
}
