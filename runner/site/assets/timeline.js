const LANE = { height: 28, top: 28, left: 84 };
const LISTED = 200;
const STATUS_ORDER = ['bad', 'warn', 'good', 'faint'];

/** @param {number} seconds */
function duration(seconds) {
  if (seconds < 1) return `${Number((seconds * 1000).toPrecision(3))} ms`;
  return seconds < 120 ? `${Number(seconds.toPrecision(3))} s` : `${Number((seconds / 60).toPrecision(3))} min`;
}

/** A run's nodes as bars along time, in a lane for each worker. */
class Timeline {
  /** @param {Span[]} spans those that ran */
  constructor(spans) {
    this.spans = spans.toSorted((a, b) => a.start - b.start);
    this.workers = [...new Set(spans.map((span) => span.worker))].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
    this.lanes = new Map(this.workers.map((worker, lane) => [worker, lane]));
    this.first = this.spans[0].start;
    this.last = spans.reduce((end, span) => Math.max(end, span.end), 0);
    this.caption = make('p', { className: 'caption', role: 'status' }, 'Drag to pan · wheel, + or − to zoom · 0 fits · arrows choose · Enter opens');
    this.port = new Viewport('Timeline of the last run', this);
    this.port.element.style.height = `${LANE.top + this.workers.length * LANE.height + 8}px`;
    /** @type {Span | undefined} */
    this.chosen = undefined;
  }

  fit() {
    const { port } = this;
    port.scale = (port.width - LANE.left - 12) / (this.last - this.first);
    port.x = LANE.left - this.first * port.scale;
    port.redraw();
  }

  /** @param {Span} span */
  barOf(span) {
    const { x, scale } = this.port;
    return { left: span.start * scale + x, top: LANE.top + (this.lanes.get(span.worker) ?? 0) * LANE.height, width: Math.max((span.end - span.start) * scale - 1, 1) };
  }

  /** @param {Span | undefined} span */
  choose(span) {
    if (!span || span === this.chosen) return;
    this.chosen = span;
    this.caption.textContent = `${span.name} · ${span.status} · ${duration(span.end - span.start)}${span.critical ? ' · on the critical path' : ''}`;
    this.port.redraw();
  }

  open() {
    if (this.chosen && this.chosen.entry >= 0) location.hash = addressOf(this.chosen.entry);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} clicks
   */
  point(x, y, clicks) {
    const under = this.spans.find((span) => {
      const { left, top, width } = this.barOf(span);
      return x >= left && x <= left + width + 1 && y >= top && y < top + LANE.height;
    });
    this.choose(under);
    if (under && clicks > 0) this.open();
  }

  /** @param {string} key */
  key(key) {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
    if (key === 'Enter') this.open();
    if (!step) return key === 'Enter';
    this.choose(this.spans[this.chosen ? this.spans.indexOf(this.chosen) + step : 0]);
    const left = this.chosen ? this.barOf(this.chosen).left : LANE.left;
    if (left < LANE.left - 1 || left > this.port.width) this.port.pan(this.port.width / 2 - left, 0);
    return true;
  }

  /** @param {CanvasRenderingContext2D} pen */
  draw(pen) {
    const colour = palette();
    this.drawAxis(pen, colour);
    // What is marked comes last, so that it shows where many bars share a pixel.
    const isMarked = (/** @type {Span} */ span) => span.critical || span === this.chosen || statusColour(span.status) !== 'good';
    for (const marked of [false, true]) {
      for (const span of this.spans) {
        if (isMarked(span) === marked) this.drawBar(pen, span, marked, colour);
      }
    }
    pen.fillStyle = colour('page');
    pen.fillRect(0, 0, LANE.left - 4, this.port.height);
    pen.fillStyle = colour('faint');
    this.workers.forEach((worker, lane) => pen.fillText(worker.replace(' (worker)', ''), 8, LANE.top + (lane + 0.45) * LANE.height));
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {(name: string) => string} colour
   */
  drawAxis(pen, colour) {
    const { x, scale, width, height } = this.port;
    const power = 10 ** Math.floor(Math.log10(100 / scale));
    const step = power * ([1, 2, 5].find((multiple) => multiple * power * scale >= 100) ?? 10);
    for (let tick = Math.max(Math.ceil((LANE.left - 4 - x) / scale / step), 0); tick * step * scale + x < width; tick++) {
      pen.fillStyle = colour('line');
      pen.fillRect(tick * step * scale + x, 0, 1, height);
      pen.fillStyle = colour('faint');
      pen.fillText(duration(tick * step), tick * step * scale + x + 4, 13);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Span} span
   * @param {boolean} marked
   * @param {(name: string) => string} colour
   */
  drawBar(pen, span, marked, colour) {
    const { left, top, width } = this.barOf(span);
    if (left > this.port.width || left + width < 0) return;
    const status = statusColour(span.status);
    const tint = status !== 'good' ? status : span.critical ? 'accent' : 'line';
    pen.fillStyle = colour(tint);
    pen.fillRect(left, top, marked ? Math.max(width, 2) : width, LANE.height - 4);
    if (span === this.chosen) {
      Object.assign(pen, { strokeStyle: colour('text'), lineWidth: 2 });
      pen.strokeRect(left, top, width, LANE.height - 4);
    }
    if (width > 64) {
      pen.fillStyle = colour(tint === 'line' ? 'text' : 'page');
      pen.fillText(shortened(span.name, width - 10), left + 5, top + LANE.height / 2 - 1, width - 10);
    }
  }
}

/** @param {Run} run */
function runSummary(run) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { status } of run.spans) counts.set(status, (counts.get(status) ?? 0) + 1);
  const seconds = run.spans.reduce((end, span) => Math.max(end, span.end), 0);
  return chips([
    make('code', {}, `purlin ${run.command}`), `at ${new Date(run.started).toLocaleString()}, in ${duration(seconds)}`,
    ...[...counts].sort(([a], [b]) => STATUS_ORDER.indexOf(statusColour(a)) - STATUS_ORDER.indexOf(statusColour(b)))
      .map(([status, count]) => chip(`${count.toLocaleString('en')} ${status}`, statusColour(status))),
  ]);
}

/** @param {Span} span */
function spanLink(span) {
  return span.entry < 0 ? span.name : make('a', { href: addressOf(span.entry) }, span.name);
}

/**
 * Lists what went wrong in some of a run's spans, if anything did.
 * @param {Span[]} spans
 */
function troubleList(spans) {
  const troubled = spans.filter((span) => span.message);
  const heading = `Failures and warnings${troubled.length > LISTED ? ` (the first ${LISTED})` : ''}`;
  return troubled.length > 0 && section(heading, make('div', {}, troubled.slice(0, LISTED).map((span) => make('div', { className: 'trouble' },
    chips([spanLink(span), chip(span.status, statusColour(span.status))]), make('pre', {}, span.message)))));
}

function runView() {
  const run = site.run;
  if (!run) return make('article', {}, make('h1', {}, 'Last run'), make('p', {}, 'Nothing had been run when this site was made. Run purlin build, then purlin docs generate.'));
  const ran = run.spans.filter((span) => span.end > span.start);
  const timeline = ran.length > 0 && new Timeline(ran);
  const critical = ran.filter((span) => span.critical).sort((a, b) => a.start - b.start);
  const criticalTime = critical.reduce((sum, span) => sum + span.end - span.start, 0);
  return make('article', {},
    make('h1', {}, 'Last run'),
    runSummary(run),
    timeline && [
      make('div', { className: 'tools' },
        legend([['critical path', 'accent'], ['failed', 'bad'], ['warned', 'warn']]), timeline.port.buttons()),
      timeline.port.element, timeline.caption,
    ],
    troubleList(run.spans),
    critical.length > 0 && section(`Critical path: ${duration(criticalTime)}`,
      table(['Node', 'Started at', 'Took'], critical.map((span) => [spanLink(span), duration(span.start), duration(span.end - span.start)]))));
}
