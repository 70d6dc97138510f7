// Writes a tree of moves as a book does, with variations set apart.

import { div, h, put } from "../dom.js";
import { keepInView, MARK_CLASSES } from "../parts/movelist.js";
import { moveName } from "../parts/stage.js";

/** The `$` glyphs of PDN that judge a move, and those that judge the position. */
export const MARKS = { 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!" };
export const SIGNS = { 10: "=", 13: "∞", 14: "+=", 15: "=+", 16: "±", 17: "∓", 18: "+-", 19: "-+" };
const FORCED = 7;

export const markOf = (node) => node.mark || node.glyphs.map((glyph) => MARKS[glyph]).find(Boolean) || "";

function signsOf(node) {
  const others = node.glyphs.filter((glyph) => MARKS[glyph] !== markOf(node));
  return others.map((glyph) => `\u00a0${MARKS[glyph] ?? SIGNS[glyph] ?? (glyph === FORCED ? "□" : `$${glyph}`)}`).join(
    "",
  );
}

/** `view` has the `game`, the `current` node, `select(node)`, and the review's mark for a node as `verdict(node)`. */
export function drawNotation(element, tree, { game, current, select, verdict }) {
  const comment = (text) => text && h("span", { class: "comment" }, text);

  function line(first) {
    let numbered = true;
    return [first, ...tree.lineFrom(first)].map((node) => {
      const others = node === node.parent.children[0] ? node.parent.children.slice(1) : [];
      const count = tree.number(game, node.ply - 1);
      const mark = markOf(node) || verdict(node) || "";
      const lead = numbered || node.lead || count.endsWith(".") ? `${count}\u00a0` : "";
      const text = lead + moveName(game, node.move) + mark + signsOf(node);
      numbered = Boolean(others.length || node.comment);
      return [
        comment(node.lead),
        h("button", {
          type: "button",
          tabindex: -1,
          class: MARK_CLASSES[mark],
          "aria-current": node === current && "true",
          onclick: () => select(node),
        }, text),
        comment(node.comment),
        others.map((other) => div("variation", line(other))),
      ];
    });
  }

  const result = tree.tags.Result && tree.tags.Result !== "*" &&
    h("strong", { class: "result" }, ` ${tree.tags.Result}`);
  put(element, comment(tree.root.comment), tree.root.children.length > 0 && line(tree.root.children[0]), result);
  keepInView(element);
}
