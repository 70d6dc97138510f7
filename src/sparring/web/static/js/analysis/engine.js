// The engine's three best lines, deepened for as long as the position stays on the board.

import { post } from "../api.js";
import { h, put, sleep } from "../dom.js";
import { number, percent, t } from "../i18n.js";
import { lineText } from "../parts/stage.js";

const SECONDS = [0.05, 0.3, 1, 3];
const LINES = 3;

/** A margin is the mover's final lead, such as the disc difference. */
function verdict(value, outcome, margin) {
  const lead = margin === null ? "" : ` (${margin > 0 ? "+" : ""}${number(margin, 1)})`;
  return (outcome ?? percent(value)) + lead;
}

export class EngineLines {
  /** `on` has `best(move)`, and `play(moves)` for a line that is clicked. */
  constructor(signal, on) {
    this.signal = signal;
    this.on = on;
    this.turn = 0;
    this.element = h("ol", { class: "lines", "aria-label": t("The best moves") });
  }

  stop() {
    this.turn++;
    this.asking = false;
    put(this.element);
  }

  /** The values are the mover's. */
  async start(game, frame) {
    this.stop();
    const { turn } = this;
    for (const seconds of frame.over ? [] : SECONDS) {
      await sleep(seconds < 1 ? 60 : 400); // Someone who steps through a game does not wait behind a long search.
      if (turn !== this.turn || this.signal.aborted) return;
      this.asking = true;
      const found = await post("/analysis", { game: game.game, position: frame.text, seconds }, this.signal).catch((
        error,
      ) => error);
      if (turn !== this.turn) return;
      this.asking = false;
      if (!found.moves) return put(this.element, h("li", { class: "muted" }, found.message));
      const focused = [...this.element.querySelectorAll("button")].indexOf(document.activeElement);
      const entry = ({ value, line, outcome, margin }) => {
        const text = lineText(game, line, " ");
        const attributes = { type: "button", title: text, onclick: () => this.on.play(line.slice(0, 1)) };
        return h(
          "li",
          {},
          h("button", attributes, h("strong", {}, verdict(value, outcome, margin)), h("span", {}, text)),
        );
      };
      put(this.element, found.moves.slice(0, LINES).map(entry));
      this.element.querySelectorAll("button")[focused]?.focus();
      this.on.best(found.moves[0].move);
    }
  }
}
