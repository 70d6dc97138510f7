// A line chart. Lines differ by their dashes and end marks as well as by colour, and any can be picked out.

import { shape } from "../board/figures.js";
import { h, put, range, refresh, s } from "../dom.js";
import { compact } from "../i18n.js";

const EDGE = { left: 48, right: 26, top: 12, bottom: 40 };
const TONES = 6;
const DASHES = [null, "7 4", "2 4", "10 3 2 3", "14 3", "7 3 2 3 2 3", "2 2 2 8"];
const REACH = 16; // Pixels from a line, within which a click picks it.

/** The first 252 styles all differ, and neighbours do in each of colour, dashes and end mark. */
function styleOf(index) {
  const [tone, lap] = [index % TONES, Math.floor(index / TONES)];
  return {
    class: `tone-${tone}`,
    dashes: DASHES[(tone + lap) % DASHES.length],
    end: () => shape(tone + lap, 4.5, { fill: "currentColor" }),
  };
}

/** A sample of the line with this `style`. */
export function swatch(index) {
  const style = styleOf(index);
  return s(
    "svg",
    { class: `swatch ${style.class}`, viewBox: "-34 -7 42 14", "aria-hidden": "true" },
    s("path", { class: "line", d: "M-34 0H0", "stroke-dasharray": style.dashes }),
    style.end(),
  );
}

function roundTicks(low, high, count) {
  const rough = (high - low || 1) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return range(Math.floor(high / step + 1e-9) - first + 1).map((index) => (first + index) * step);
}

/** From a point to the nearest place on a line through these places. */
function distance(x, y, places) {
  return Math.min(...places.map(([x1, y1], at) => {
    const [x0, y0] = places[Math.max(0, at - 1)];
    const along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 || 1);
    const share = Math.min(1, Math.max(0, along));
    return Math.hypot(x - x0 - share * (x1 - x0), y - y0 - share * (y1 - y0));
  }));
}

const pointsText = (places) => places.map((place) => place.map((value) => value.toFixed(1))).join(" ");

export class Chart {
  /** Options: `label`, `xLabel`, `yText`, `yRange`, `log`, `height`, and `onPick(x)`. */
  constructor(options) {
    this.options = { yText: compact, height: 240, ...options };
    this.picked = new Set();
    this.picture = s("svg", { role: "img", height: this.options.height, onclick: (event) => this.click(event) });
    this.legend = h("ul", { class: "legend" });
    this.element = h("div", { class: `chart ${options.onPick ? "pickable" : ""}` }, this.picture, this.legend);
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  /** Each series has a `name` and `points`, as [x, y] or [x, y, low, high], and may keep an `id` and a `style`.
   * `marks` are points with a `kind`; `cursor` and `xMax` are values of x. */
  update(series, { marks = [], cursor = undefined, xMax = undefined } = {}) {
    const drawn = series.map((one, at) => ({ id: at, style: at, ...one })).filter((one) => one.points.length);
    this.data = { series: drawn, marks, cursor, xMax };
    this.draw();
  }

  click(event) {
    const { left, top } = this.picture.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    if (this.options.onPick) {
      const share = Math.min(1, Math.max(0, (x - EDGE.left) / this.span));
      return this.options.onPick(this.xRange[0] + share * (this.xRange[1] - this.xRange[0]));
    }
    if (!(this.data?.series.length > 1)) return;
    const distances = this.data.series.map((one) => distance(x, y, this.placesOf(one)));
    const least = Math.min(...distances);
    if (least <= REACH) return this.toggle(this.data.series[distances.indexOf(least)].id);
    this.picked.clear();
    this.draw();
  }

  /** Picks a line out, or puts it back among the others. */
  toggle(id) {
    if (!this.picked.delete(id)) this.picked.add(id);
    this.draw();
  }

  point(id) {
    this.pointed = id;
    this.draw();
  }

  placesOf({ points }, column = 1) {
    return points.map((point) => [this.x(point[0]), this.y(point[column])]);
  }

  draw() {
    const width = this.element.clientWidth;
    if (!width || !this.data) return;
    const { series, marks, cursor } = this.data;
    const { label, yText, height } = this.options;
    const axes = this.scale(width);
    const chosen = series.filter(({ id }) => this.picked.has(id) || id === this.pointed);
    const rest = series.filter((one) => !chosen.includes(one));
    this.picture.setAttribute(
      "aria-label",
      [label, ...series.map((one) => `${one.name}: ${yText(one.points.at(-1)[1])}`)].join(". "),
    );
    put(
      this.picture,
      axes,
      cursor >= this.xRange[0] &&
        s("line", { class: "cursor", x1: this.x(cursor), x2: this.x(cursor), y1: EDGE.top, y2: height - EDGE.bottom }),
      rest.map((one) => this.line(one, chosen.length ? "faded" : "")),
      chosen.map((one) => this.line(one, "picked")),
      marks.map(({ kind, x, y }) => s("circle", { class: `turning ${kind}`, cx: this.x(x), cy: this.y(y), r: 5 })),
    );
    this.drawLegend();
  }

  /** Fits `x` and `y` to the data, and gives the axes. */
  scale(width) {
    const { series, xMax } = this.data;
    const { xLabel, yText, yRange, log, height } = this.options;
    const points = series.flatMap((one) => one.points);
    const [xs, ys] = [points.map(([x]) => x), points.flatMap((point) => point.slice(1))];
    const warp = log ? (x) => Math.log10(Math.max(x, 1)) : (x) => x;
    const xLow = log || !xs.length ? 0 : Math.min(...xs);
    const xHigh = Math.max(xLow + 1, ...xs.map(warp), warp(xMax ?? 0));
    const [yLow, yHigh] = yRange ?? [Math.min(0, ...ys), Math.max(ys.length ? 0 : 1, ...ys) * 1.05];
    const bottom = height - EDGE.bottom;
    this.xRange = [xLow, xHigh];
    this.span = width - EDGE.left - EDGE.right;
    const x = (this.x = (value) => EDGE.left + (this.span * (warp(value) - xLow)) / (xHigh - xLow));
    const y = (this.y = (value) => bottom - ((bottom - EDGE.top) * (value - yLow)) / (yHigh - yLow || 1));
    this.floor = y(Math.max(yLow, 0));
    const xTicks = roundTicks(xLow, xHigh, Math.max(2, width / 90)).filter(Number.isInteger)
      .map((tick) => (log ? 10 ** tick : tick));
    const yTicks = yRange
      ? [0, 0.25, 0.5, 0.75, 1].map((share) => yLow + share * (yHigh - yLow))
      : roundTicks(yLow, yHigh, 5);
    return [
      yTicks.map((tick) => [
        s("line", { class: "rule", x1: EDGE.left, x2: width - EDGE.right, y1: y(tick), y2: y(tick) }),
        s("text", { class: "tick y", x: EDGE.left - 8, y: y(tick) }, yText(tick)),
      ]),
      xTicks.map((tick) => s("text", { class: "tick", x: x(tick), y: bottom + 14 }, compact(tick))),
      s("text", { class: "tick", x: EDGE.left + this.span / 2, y: height - 8 }, xLabel),
    ];
  }

  line(series, emphasis) {
    const [style, places] = [styleOf(series.style), this.placesOf(series)];
    const [x, y] = places.at(-1);
    const shaded = series.points[0].length > 2
      ? [...this.placesOf(series, 2), ...this.placesOf(series, 3).reverse()]
      : this.data.series.length === 1 && [[places[0][0], this.floor], ...places, [x, this.floor]];
    const name = { x: x + 6, y: y < EDGE.top + 24 ? y + 20 : y - 10, "text-anchor": x > this.span / 2 ? "end" : null };
    return s(
      "g",
      { class: `series ${style.class} ${emphasis}` },
      shaded && s("polygon", { class: "area", points: pointsText(shaded) }),
      s("polyline", { class: "line", points: pointsText(places), "stroke-dasharray": style.dashes }),
      s("g", { transform: `translate(${x} ${y})` }, style.end()),
      emphasis === "picked" && s("text", { class: "name", ...name }, series.name),
    );
  }

  drawLegend() {
    const { series } = this.data;
    const picker = ({ id, name, style }) =>
      h("button", {
        type: "button",
        onclick: () => ((this.pointed = null), this.toggle(id)),
        onpointerenter: ({ pointerType }) => pointerType === "mouse" && this.point(id),
        onpointerleave: () => this.point(null),
      }, [swatch(style), name]);
    refresh(
      this.legend,
      series.map(({ id, name, style }) => [id, name, style]),
      () => {
        this.pointed = null;
        return series.map((one) => h("li", {}, series.length > 1 ? picker(one) : [swatch(one.style), one.name]));
      },
    );
    this.legend.querySelectorAll("button").forEach((one, at) => {
      one.setAttribute("aria-pressed", this.picked.has(series[at].id));
    });
  }
}
