// The fields that describe a game on the analysis board, and its current move.

import { div, h, put, stack } from "../dom.js";
import { t } from "../i18n.js";
import { button, confirmed, field, select } from "../parts/controls.js";
import { isLarge } from "./files.js";
import { markOf, MARKS, SIGNS } from "./notation.js";

const RESULTS = ["1-0", "1/2-1/2", "0-1"];
const RESULTS_ON_10X10 = ["2-0", "1-1", "0-2"];

export class Annotating {
  /** `on` has `edited()` for a change to the words, and `rearranged(node)` for one to the moves. */
  constructor(on) {
    this.on = on;
    this.move = stack();
    this.fen = h("input", { readonly: true, onfocus: () => this.fen.select() });
    this.tags = div("fields");
    this.element = div(
      "below columns",
      h("section", { class: "card stack" }, h("h2", {}, t("This move")), this.move, field("FEN", this.fen)),
      h("section", { class: "card stack" }, h("h2", {}, t("This game")), this.tags),
    );
  }

  showGame({ tags }, game) {
    const change = (name, text) => ((tags[name] = text), this.on.edited());
    const names = { White: t("White"), Black: t("Black"), Event: t("Event"), Date: t("Date") };
    const input = (name) =>
      h("input", { value: tags[name] ?? "", maxlength: 200, oninput: ({ target }) => change(name, target.value) });
    const usual = isLarge(game) ? RESULTS_ON_10X10 : RESULTS;
    const results = [...new Set(["*", ...usual, tags.Result ?? "*"])].map((one) => [one, one]);
    put(
      this.tags,
      Object.entries(names).map(([name, label]) => field(label, input(name))),
      field(t("Result"), select(results, tags.Result ?? "*", (one) => change("Result", one))),
    );
  }

  showMove(tree, node) {
    const edit = (changes) => (Object.assign(node, changes), this.on.edited());
    const words = (name) =>
      h("textarea", { rows: 2, oninput: ({ target }) => edit({ [name]: target.value }) }, node[name]);
    const without = (symbols) => node.glyphs.filter((glyph) => !symbols[glyph]);
    const marks = [...new Set(["", ...Object.values(MARKS), markOf(node)])].map((mark) => [mark, mark || "–"]);
    const signs = [[[], "–"], ...Object.entries(SIGNS).map(([glyph, sign]) => [[Number(glyph)], sign])];
    const sign = node.glyphs.filter((glyph) => SIGNS[glyph]).slice(0, 1);
    const prune = async () => {
      if (node.children.length && !(await confirmed(t("Delete this move and all after it?"), t("Delete")))) return;
      tree.remove(node);
      await this.on.rearranged(node.parent);
    };
    put(
      this.move,
      node.lead && field(t("Before the move"), words("lead")),
      field(t("Comment"), words("comment")),
      node.parent &&
        div(
          "row bottom",
          field(t("Mark"), select(marks, markOf(node), (mark) => edit({ mark, glyphs: without(MARKS) }))),
          field(t("Assessment"), select(signs, sign, (one) => edit({ glyphs: [...without(SIGNS), ...one] }))),
          tree.pathTo(node).some(Boolean) &&
            button(t("Make it the main line"), () => (tree.promote(node), this.on.rearranged(node))),
          button(t("Delete from here"), prune, { icon: "remove" }),
        ),
    );
  }
}
