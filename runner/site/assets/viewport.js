/** A canvas that can be dragged and zoomed. A point at x is drawn at x * scale + this.x, and likewise for y. */
class Viewport {
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  /** True while the user drags or zooms, when a large drawing may leave out detail. */
  moving = false;
  #settling = 0;
  #drawing = false;
  /** Until the user has moved it, the drawing is fitted anew to each size of the window. */
  #moved = false;

  /**
   * @param {string} label
   * @param {{draw: (pen: CanvasRenderingContext2D) => void, fit: () => void, point: (x: number, y: number, clicks: number) => void,
   *   key: (key: string) => boolean}} view point gets canvas coordinates, and 0 clicks for hovering; key says whether it acted
   */
  constructor(label, view) {
    this.view = view;
    this.canvas = make('canvas', { tabIndex: 0, role: 'application', ariaLabel: label });
    this.element = make('div', { className: 'stage' }, this.canvas);
    this.#listen();
    new ResizeObserver(() => {
      this.width = this.canvas.clientWidth;
      this.height = this.canvas.clientHeight;
      if (!this.#moved) view.fit();
      this.redraw();
    }).observe(this.canvas);
  }

  /** Returns buttons that zoom, for a screen with neither keys nor a wheel. */
  buttons() {
    return make('span', { className: 'zoom' }, [['−', '-', 'Zoom out'], ['+', '+', 'Zoom in'], ['Fit', '0', 'Fit']].map(
      ([label, key, ariaLabel]) => make('button', { ariaLabel, onclick: () => this.#press({ key, shiftKey: false }) }, label)));
  }

  #listen() {
    const canvas = this.canvas;
    let dragged = 0;
    canvas.onpointerdown = (event) => {
      dragged = 0;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!event.buttons) return this.view.point(event.offsetX, event.offsetY, 0);
      dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
      this.pan(event.movementX, event.movementY);
    };
    canvas.onclick = (event) => dragged < 5 && this.view.point(event.offsetX, event.offsetY, event.detail);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
    };
    canvas.onkeydown = (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.#press(event)) event.preventDefault();
    };
    canvas.addEventListener('themechange', () => this.redraw());
  }

  /** @param {{key: string, shiftKey: boolean}} event */
  #press({ key, shiftKey }) {
    const direction = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[key];
    const factor = { '+': 1.4, '=': 1.4, '-': 1 / 1.4 }[key];
    if (direction && shiftKey) this.pan(direction[0] * 120, direction[1] * 120);
    else if (factor) this.zoom(factor, this.width / 2, this.height / 2);
    else if (key === '0') this.view.fit();
    else if (!this.view.key(key)) return false;
    this.redraw();
    return true;
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.x += right;
    this.y += down;
    this.moving = this.#moved = true;
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      this.moving = false;
      this.redraw();
    }, 150);
    this.redraw();
  }

  /**
   * Zooms around a point of the canvas.
   * @param {number} factor
   * @param {number} x
   * @param {number} y
   */
  zoom(factor, x, y) {
    this.scale *= factor;
    this.pan((this.x - x) * (factor - 1), (this.y - y) * (factor - 1));
  }

  redraw() {
    if (this.#drawing) return;
    this.#drawing = true;
    requestAnimationFrame(() => {
      this.#drawing = false;
      this.canvas.width = this.width * devicePixelRatio;
      this.canvas.height = this.height * devicePixelRatio;
      const pen = this.canvas.getContext('2d');
      if (!pen) return;
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.font = '13px system-ui, sans-serif';
      pen.textBaseline = 'middle';
      this.view.draw(pen);
    });
  }
}

/** @param {string[][]} meanings a label and a colour each */
function legend(meanings) {
  return make('span', { className: 'legend' }, meanings.map(([label, colour]) => make('span', {}, make('i', { className: colour }, '■ '), label)));
}

/**
 * Shortens a name to about a width in pixels, from the middle: names tend to differ at both ends.
 * @param {string} name
 * @param {number} width
 */
function shortened(name, width) {
  const half = Math.floor(width / 7.4 / 2);
  return name.length <= 2 * half + 1 ? name : `${name.slice(0, half)}…${name.slice(name.length - half)}`;
}
