// Sets up a position of draughts, piece by piece.

import { post } from "../api.js";
import { Board } from "../board/board.js";
import { figure, smallFigure } from "../board/figures.js";
import { div, guarded, h, problemLine, say } from "../dom.js";
import { t } from "../i18n.js";
import { button, cancelOr, dialog, field, segment, select } from "../parts/controls.js";

const [EMPTY, LIGHT_SQUARE] = [0, 5];
const SIDES = { W: [1, 3], B: [2, 4] }; // The kinds of each colour's man and king.

/** Gives the position's text, or nothing if it is cancelled. */
export function setUpPosition(game, frame) {
  return dialog(t("Set up a position"), (close) => {
    let [cells, tool] = [[...frame.cells], 1];
    const show = (next) => (say(problem, null), board.show({ cells: cells = next }));
    const placed = (kind) => (kind === LIGHT_SQUARE ? kind : kind === tool ? EMPTY : tool);
    const cell = (picked) => show(cells.map((kind, at) => (at === picked ? placed(kind) : kind)));
    const board = new Board(game.board, t("Set up a position"), { cell });
    const turn = select([["W", t("White")], ["B", t("Black")]], frame.text[0], () => say(problem, null));
    const problem = problemLine();

    const tools = [1, 3, 2, 4, EMPTY].map((kind) => {
      const look = game.board.looks[kind];
      const content = kind ? smallFigure(figure(look, "chequered")) : t("Remove");
      return segment("tool", look.name, kind === tool, () => (tool = kind), content, { title: look.name });
    });
    const pieces = (side, [man, king]) =>
      side + board.layout.cells.filter((at) => [man, king].includes(cells[at]))
        .map((at) => (cells[at] === king ? "K" : "") + board.layout.spoken(at)).join(",");
    const onsubmit = guarded(async () => {
      const position = [turn.chosen(), ...Object.keys(SIDES).map((side) => pieces(side, SIDES[side]))].join(":");
      close((await post("/positions", { game: game.game, position })).text);
    }, (text) => say(problem, text));

    show(cells);
    return h(
      "form",
      { class: "stack editor", onsubmit },
      h("fieldset", { class: "segments", "aria-label": t("The piece to place") }, tools),
      board.element,
      div(
        "row bottom",
        field(t("To move"), turn),
        button(t("Clear"), () => show(cells.map((kind) => (kind === LIGHT_SQUARE ? kind : EMPTY)))),
        button(t("Opening"), async () => show((await post("/positions", { game: game.game })).cells)),
      ),
      problem,
      cancelOr(close, h("button", { class: "primary" }, t("Analyse"))),
    );
  });
}
