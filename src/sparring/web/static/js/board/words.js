// What a screen reader says of a cell in place of the picture: what it is, what it holds, and what it touches.

import { t } from "../i18n.js";

export function cellWords(layout, cell, look) {
  const { rows, cols } = layout;
  const part = layout.part(cell);
  if (part === "dot") return [t("dot")];
  const kind = layout.edges && { across: t("horizontal edge"), down: t("vertical edge"), box: t("box") }[part];
  const stroke = layout.edges && part !== "box" && !/[\p{L}\p{N}]/u.test(look.name);
  const joined = layout.links.filter((link) => link.includes(cell)).flat().filter((other) => other !== cell);
  const [row, col] = [Math.floor(cell / cols), cell % cols];
  const touched = layout.sides.filter(([side]) => [row === 0, col === cols - 1, row === rows - 1, col === 0][side]);
  return [
    kind,
    stroke ? t("drawn") : look.name,
    joined.length > 0 && t("joined to {cells}", { cells: [...new Set(joined)].map(layout.spoken).join(" ") }),
    ...touched.map(([, owner]) => t("on a side of {piece}", { piece: layout.looks[owner].name })),
  ];
}
