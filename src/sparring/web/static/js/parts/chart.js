// A line chart. Lines differ by their dashes and end marks as well as by colour.

import { shape } from "../board/figures.js";
import { h, put, range, s } from "../dom.js";
import { compact } from "../i18n.js";

const EDGE = { left: 48, right: 26, top: 12, bottom: 40 };
const DASHES = [null, "7 4", "2 4", "10 3 2 3"];

function roundTicks(low, high, count) {
  const rough = (high - low || 1) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return range(Math.floor(high / step + 1e-9) - first + 1).map((index) => (first + index) * step);
}

export class Chart {
  /** Options: `label`, `xLabel`, `yText`, `yRange`, `log`, `height`, and `onPick(x)`. */
  constructor(options) {
    this.options = { yText: compact, height: 240, ...options };
    this.picture = s("svg", { role: "img", height: this.options.height, onclick: (event) => this.pick(event) });
    this.legend = h("ul", { class: "legend" });
    this.element = h("div", { class: `chart ${options.onPick ? "pickable" : ""}` }, this.picture, this.legend);
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  /** Each series has a `name` and `points`. `marks` are points with a `kind`; `cursor` and `xMax` are values of x. */
  update(series, { marks = [], cursor = undefined, xMax = undefined } = {}) {
    this.data = { series: series.filter((one) => one.points.length), marks, cursor, xMax };
    this.draw();
  }

  pick(event) {
    const share = (event.clientX - this.picture.getBoundingClientRect().left - EDGE.left) / this.span;
    this.options.onPick?.(this.xRange[0] + Math.min(1, Math.max(0, share)) * (this.xRange[1] - this.xRange[0]));
  }

  draw() {
    const width = this.element.clientWidth;
    if (!width || !this.data) return;
    const { series, marks, cursor, xMax } = this.data;
    const { label, xLabel, yText, yRange, log, height } = this.options;
    const [xs, ys] = [0, 1].map((axis) => series.flatMap((one) => one.points.map((point) => point[axis])));
    const warp = log ? (x) => Math.log10(Math.max(x, 1)) : (x) => x;
    const xLow = log || !xs.length ? 0 : Math.min(...xs);
    const xHigh = Math.max(xLow + 1, ...xs.map(warp), warp(xMax ?? 0));
    const [yLow, yHigh] = yRange ?? [Math.min(0, ...ys), Math.max(ys.length ? 0 : 1, ...ys) * 1.05];
    this.xRange = [xLow, xHigh];
    this.span = width - EDGE.left - EDGE.right;
    const bottom = height - EDGE.bottom;
    const x = (value) => EDGE.left + (this.span * (warp(value) - xLow)) / (xHigh - xLow);
    const y = (value) => bottom - ((bottom - EDGE.top) * (value - yLow)) / (yHigh - yLow || 1);
    const xTicks = roundTicks(xLow, xHigh, Math.max(2, width / 90)).filter(Number.isInteger).map((
      tick,
    ) => (log ? 10 ** tick : tick));
    const yTicks = yRange
      ? [0, 0.25, 0.5, 0.75, 1].map((share) => yLow + share * (yHigh - yLow))
      : roundTicks(yLow, yHigh, 5);

    const line = ({ points }, index) => {
      const places = points.map((point) => [x(point[0]).toFixed(1), y(point[1]).toFixed(1)]);
      return s(
        "g",
        { class: `tone-${index % 6}` },
        series.length === 1 &&
          s("polygon", {
            class: "area",
            points: [[places[0][0], y(Math.max(yLow, 0))], ...places, [places.at(-1)[0], y(Math.max(yLow, 0))]].join(
              " ",
            ),
          }),
        s("polyline", { class: "line", points: places.join(" "), "stroke-dasharray": DASHES[index % 4] }),
        s("g", { transform: `translate(${places.at(-1)})` }, shape(index, 4.5, { fill: "currentColor" })),
      );
    };
    this.picture.setAttribute(
      "aria-label",
      [label, ...series.map((one) => `${one.name}: ${yText(one.points.at(-1)[1])}`)].join(". "),
    );
    put(
      this.picture,
      yTicks.map((tick) => [
        s("line", { class: "rule", x1: EDGE.left, x2: width - EDGE.right, y1: y(tick), y2: y(tick) }),
        s("text", { class: "tick y", x: EDGE.left - 8, y: y(tick) }, yText(tick)),
      ]),
      xTicks.map((tick) => s("text", { class: "tick", x: x(tick), y: bottom + 14 }, compact(tick))),
      s("text", { class: "tick", x: EDGE.left + this.span / 2, y: height - 8 }, xLabel),
      cursor >= xLow && s("line", { class: "cursor", x1: x(cursor), x2: x(cursor), y1: EDGE.top, y2: bottom }),
      series.map(line),
      marks.map((mark) => s("circle", { class: `turning ${mark.kind}`, cx: x(mark.x), cy: y(mark.y), r: 5 })),
    );
    put(
      this.legend,
      series.map(({ name }, index) =>
        h(
          "li",
          {},
          s(
            "svg",
            { class: `tone-${index % 6}`, viewBox: "-22 -7 30 14", "aria-hidden": "true" },
            s("path", { class: "line", d: "M-22 0H0", "stroke-dasharray": DASHES[index % 4] }),
            shape(index, 4.5, { fill: "currentColor" }),
          ),
          name,
        )
      ),
    );
  }
}
