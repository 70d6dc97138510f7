// A game's moves, and the buttons and keys that step through them.

import { div, h, put } from "../dom.js";
import { t } from "../i18n.js";
import { iconButton } from "./controls.js";
import { isTyping, moveName } from "./stage.js";

const ROWS_SHOWN = 120;
const CHANCE = -1;
export const MARK_CLASSES = { "??": "blunder", "?": "mistake" };

/** `step` gets "first", "previous", "next" or "last". */
export function stepper(signal, step, ...more) {
  const keys = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last" };
  document.addEventListener("keydown", (event) => {
    if (!keys[event.key] || isTyping(event)) return;
    event.preventDefault();
    step(keys[event.key]);
  }, { signal });
  const labels = {
    first: t("To the start"),
    previous: t("One move back"),
    next: t("One move on"),
    last: t("To the end"),
  };
  return div(
    "row stepper",
    Object.entries(labels).map(([name, label]) => iconButton(name, label, () => void step(name))),
    more,
  );
}

export function keepInView(list) {
  const current = list.querySelector("[aria-current]");
  const offset = current ? current.getBoundingClientRect().top - list.getBoundingClientRect().top : -list.scrollTop;
  list.scrollTop += offset - list.clientHeight / 2;
}

export class MoveList {
  constructor(game, look) {
    this.game = game;
    this.look = look;
    this.rows = [];
    this.numbers = [];
    this.element = h("div", { class: "moves", tabindex: 0, role: "group", "aria-label": t("Moves") });
    this.element.style.setProperty("--seats", game.seats.length);
  }

  /** A new row begins whenever the turn comes round again. Where there is a board, chance's moves show on it. */
  set(moves) {
    this.moves = moves;
    this.rows = [];
    this.numbers = [];
    let seat = Infinity;
    moves.forEach((move, ply) => {
      if (move.seat !== CHANCE || !this.game.board) {
        if (!this.rows.length || (move.seat !== CHANCE && move.seat <= seat)) this.rows.push([]);
        seat = move.seat === CHANCE ? seat : move.seat;
        this.rows.at(-1).push(ply);
      }
      this.numbers.push(this.rows.length);
    });
  }

  /** The ply after which someone next has to decide, going that way from `ply`. */
  settled(ply, way) {
    while (this.game.board && ply > 0 && this.moves[ply]?.seat === CHANCE) ply += way;
    return Math.min(Math.max(ply, 0), this.moves.length);
  }

  draw(ply, marks = new Map()) {
    const number = this.numbers[ply - 1] ?? 0;
    const from = Math.max(0, Math.min(number - ROWS_SHOWN / 2, this.rows.length - ROWS_SHOWN));
    const current = this.rows[number - 1]?.filter((one) => one < ply).at(-1);
    const entry = (one) => {
      const { seat, move, note } = this.moves[one];
      return h("button", {
        type: "button",
        tabindex: -1,
        title: note || null,
        "aria-current": one === current && "true",
        class: MARK_CLASSES[marks.get(one)] ?? (seat === CHANCE ? "muted" : null),
        style: { gridColumn: seat === CHANCE ? "" : seat + 2 },
        onclick: () => this.look(this.settled(one + 1, 1)),
      }, moveName(this.game, move) + (marks.get(one) ?? ""));
    };
    put(
      this.element,
      this.rows.slice(from, from + ROWS_SHOWN).map((row, index) =>
        h("div", {}, h("span", {}, from + index + 1), row.map(entry))
      ),
    );
    keepInView(this.element);
  }
}
