// Sets up a position of draughts, piece by piece.

import { post } from "../api.js";
import { Board } from "../board/board.js";
import { figure, smallFigure } from "../board/figures.js";
import { div, guarded, h, problemLine, say } from "../dom.js";
import { t } from "../i18n.js";
import { button, cancelOr, dialog, field, segment, select } from "../parts/controls.js";

const [EMPTY, LIGHT_SQUARE] = [0, 5];
const SIDES = { W: [1, 3], B: [2, 4] }; // The kinds of each colour's man and king.

/** A form that calls `close` with the position's text, or with nothing if it is cancelled. */
export class Editor {
  constructor(game, turn, close) {
    this.tool = 1;
    this.board = new Board(game.board, t("Set up a position"), {
      cell: (cell) => this.edit([[cell, this.cells[cell] === this.tool ? EMPTY : this.tool]]),
    });
    this.turn = select([["W", t("White")], ["B", t("Black")]], turn, () => say(this.problem, null));
    this.problem = problemLine();
    this.accept = h("button", { class: "primary" }, t("Analyse"));

    const tools = [1, 3, 2, 4, EMPTY].map((kind) => {
      const look = game.board.looks[kind];
      const content = kind ? smallFigure(figure(look, "chequered")) : t("Remove");
      return segment("tool", look.name, kind === this.tool, () => (this.tool = kind), content, { title: look.name });
    });
    const onsubmit = guarded(
      async () => close((await post("/positions", { game: game.game, position: this.fen() })).text),
      (text) => say(this.problem, text),
    );
    const opening = async () => this.edit((await post("/positions", { game: game.game })).cells.entries());
    this.element = h(
      "form",
      { class: "stack editor", onsubmit },
      h("fieldset", { class: "segments", "aria-label": t("The piece to place") }, tools),
      this.board.element,
      div(
        "row bottom",
        field(t("To move"), this.turn),
        button(t("Clear"), () => this.edit(this.cells.map((_, cell) => [cell, EMPTY]))),
        button(t("Opening"), opening),
      ),
      this.problem,
      cancelOr(close, this.accept),
    );
  }

  /** Each `doubtful` cell has a ring until it is edited. `edits` then has the kind that was put on each cell since. */
  start(cells, doubtful = []) {
    this.cells = cells;
    this.doubtful = doubtful;
    this.edits = new Map();
    this.edit([]);
  }

  /** `changes` are pairs of a cell and a kind. A light square stays empty. */
  edit(changes) {
    for (const [cell, kind] of changes) this.edits.set(cell, kind === LIGHT_SQUARE ? EMPTY : kind);
    this.cells = this.cells.map((kind, cell) => (kind === LIGHT_SQUARE ? kind : this.edits.get(cell) ?? kind));
    say(this.problem, null);
    this.board.show({ cells: this.cells });
    this.board.advise({ doubtful: this.doubtful.filter((cell) => !this.edits.has(cell)) });
  }

  fen() {
    const { cells, board: { layout } } = this;
    const sides = Object.entries(SIDES).map(([side, [man, king]]) =>
      side + layout.cells.filter((at) => [man, king].includes(cells[at]))
        .map((at) => (cells[at] === king ? "K" : "") + layout.spoken(at)).join(",")
    );
    return [this.turn.chosen(), ...sides].join(":");
  }

  /** The cells of a FEN as the server writes it. It need not be a legal position. */
  cellsOf(fen) {
    const { layout } = this.board;
    const kinds = new Map();
    for (const part of fen.split(":").slice(1)) {
      const [man, king] = SIDES[part[0]];
      for (const piece of part.slice(1).split(",")) kinds.set(piece.replace("K", ""), piece[0] === "K" ? king : man);
    }
    const isDark = (cell) => (Math.floor(cell / layout.cols) + cell % layout.cols) % 2 === 1;
    return layout.cells.map((cell) =>
      isDark(cell) ? kinds.get(layout.name(cell)) ?? kinds.get(layout.spoken(cell)) ?? EMPTY : LIGHT_SQUARE
    );
  }
}

/** Gives the position's text, or nothing if it is cancelled. */
export function setUpPosition(game, frame) {
  return dialog(t("Set up a position"), (close) => {
    const editor = new Editor(game, frame.text[0], close);
    editor.start(frame.cells);
    return editor.element;
  });
}
