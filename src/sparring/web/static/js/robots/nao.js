// NAO: its face, what its camera sees, and the position as it understands it.

import { API, post } from "../api.js";
import { column, div, h, s, sleep, stack } from "../dom.js";
import { t } from "../i18n.js";
import { button, card } from "../parts/controls.js";
import { Stage } from "../parts/stage.js";

const PICTURE_MILLISECONDS = 200;

export class NaoView {
  /** With `touch` it is simulated, and a move on the diagram is made on its board. */
  constructor(game, words, touch, signal) {
    this.playable = Boolean(touch);
    this.stage = new Stage(game, signal, (move) => post("/robot/moves", { move }));
    this.eyes = s(
      "g",
      { fill: "#3a4048", "stroke-width": 7 },
      [72, 128].map((cx) => s("circle", { cx, cy: 74, r: 11 })),
    );
    this.head = s(
      "g",
      {},
      [22, 178].map((cx) => s("ellipse", { cx, cy: 76, rx: 14, ry: 26, fill: "#8d96a3" })),
      s("rect", {
        x: 26,
        y: 14,
        width: 148,
        height: 112,
        rx: 52,
        fill: "#f1f3f6",
        stroke: "#8d96a3",
        "stroke-width": 2,
      }),
      s("path", { d: "M76 14h48l-6 22H82z", fill: "#e06a1c" }),
      this.eyes,
      s("rect", { x: 93, y: 103, width: 14, height: 5, rx: 2, fill: "#3a4048" }),
    );
    this.sight = h("img", { class: "sight", alt: t("What NAO sees"), width: 640, height: 480 });
    this.element = div(
      "columns",
      column(
        card(
          null,
          div(
            "nao",
            stack(
              s("svg", { viewBox: "0 0 200 140", "aria-hidden": "true" }, this.head),
              touch && button(t("Touch its head"), () => touch("head")),
            ),
            words,
          ),
        ),
        card(t("What NAO sees"), this.sight),
      ),
      card(t("The position"), this.stage.element, touch && this.stage.typing()),
    );
    this.watch(signal);
  }

  async watch(signal) {
    while (!signal.aborted) {
      if (this.seeing) {
        this.sight.src = `${API}/robot/picture?at=${Date.now()}`;
        await this.sight.decode().catch(() => sleep(1000));
      }
      await sleep(PICTURE_MILLISECONDS);
    }
  }

  async set({ eyes, nods, position, people, over, seeing, stage }) {
    this.eyes.setAttribute("stroke", eyes);
    if (nods > this.nods) this.head.animate({ translate: ["0 0", "0 10px", "0 0"] }, 500);
    this.nods = nods;
    this.seeing = seeing && stage === "playing";
    const key = position && `${position.text} ${over}`;
    if (!position || key === this.key) return;
    const animated = Boolean(this.key);
    this.key = key;
    await this.stage.show(position, animated);
    if (key === this.key) this.stage.allow(this.playable && !over && people.includes(position.turn));
  }
}
