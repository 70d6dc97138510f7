// Writes a tree of moves as a book does, with variations set apart.

import { h, put } from "../dom.js";
import { keepInView } from "../parts/movelist.js";

/** `number(ply)` is such as "12." or "12…", for the move made after so many plies. */
export function drawNotation(element, tree, current, number, select) {
  const comment = (text) => text && h("span", { class: "comment" }, text);

  function line(first) {
    let numbered = true;
    return [first, ...tree.lineFrom(first)].map((node) => {
      const others = node === node.parent.children[0] ? node.parent.children.slice(1) : [];
      const count = number(node.ply - 1);
      const mark = node.mark || node.verdict || "";
      const text = `${numbered || node.lead || count.endsWith(".") ? `${count}\u00a0` : ""}${node.move}${mark}`;
      numbered = Boolean(others.length || node.comment);
      return [
        comment(node.lead),
        h("button", {
          type: "button",
          tabindex: -1,
          class: { "??": "blunder", "?": "mistake" }[mark],
          "aria-current": node === current && "true",
          onclick: () => select(node),
        }, text),
        comment(node.comment),
        others.map((other) => h("div", { class: "variation" }, line(other))),
      ];
    });
  }

  put(element, comment(tree.root.comment), tree.root.children.length > 0 && line(tree.root.children[0]));
  keepInView(element);
}
