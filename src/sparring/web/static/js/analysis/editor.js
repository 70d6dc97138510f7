// Sets up a position of draughts, piece by piece.

import { post } from "../api.js";
import { Board } from "../board/board.js";
import { figure } from "../board/figures.js";
import { guarded, h, s, say } from "../dom.js";
import { t } from "../i18n.js";
import { button, dialog, field, select } from "../parts/controls.js";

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
    const problem = h("p", { class: "problem", role: "alert" });

    const tools = [1, 3, 2, 4, EMPTY].map((kind) =>
      h(
        "label",
        { title: game.board.looks[kind].name },
        h("input", {
          type: "radio",
          name: "tool",
          checked: kind === tool,
          "aria-label": game.board.looks[kind].name,
          onchange: () => (tool = kind),
        }),
        h(
          "span",
          {},
          kind
            ? s(
              "svg",
              { class: "seat-icon", viewBox: "-50 -50 100 100", "aria-hidden": "true" },
              figure(game.board.looks[kind], "chequered"),
            )
            : t("Remove"),
        ),
      )
    );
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
      h(
        "div",
        { class: "row bottom" },
        field(t("To move"), turn),
        button(t("Clear"), () => show(cells.map((kind) => (kind === LIGHT_SQUARE ? kind : EMPTY)))),
        button(t("Opening"), async () => show((await post("/positions", { game: game.game })).cells)),
      ),
      problem,
      h(
        "div",
        { class: "row end" },
        button(t("Cancel"), () => close()),
        h("button", { class: "primary" }, t("Analyse")),
      ),
    );
  });
}
