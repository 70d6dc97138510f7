// What is drawn on a board besides the pieces: the last move, where one can go, hints and values.

import { s } from "../dom.js";

export function tint(layout, cell, kind) {
  const [cx, cy] = layout.centre(cell);
  const classes = { class: `tint ${kind}` };
  return layout.points
    ? s("circle", { ...classes, cx, cy, r: 50 })
    : s("path", { ...classes, d: layout.outline(cell) });
}

export function ring(layout, cell, kind, r = 45) {
  const [cx, cy] = layout.centre(cell);
  if (layout.style === "pile") return tint(layout, cell, kind);
  return s("circle", { class: `ring ${kind}`, cx, cy, r });
}

export function dot(layout, cell, kind = "target", r = 14) {
  const [cx, cy] = layout.centre(cell);
  return s("circle", { class: `dot ${kind}`, cx, cy: cy + (layout.style === "pile" ? 168 : 0), r });
}

/** A square in its owner's colour, on a cell that counts as territory. */
export function claim(layout, cell, colour) {
  const [x, y] = layout.centre(cell);
  return s("rect", { class: "territory", x: x - 16, y: y - 16, width: 32, height: 32, fill: colour });
}

/** An arrow along a path, or a ring on a path of one cell. */
export function pointer(layout, path, kind, colour) {
  if (path.length < 2) return path.map((cell) => ring(layout, cell, kind, 38));
  const points = path.map(layout.centre);
  const [[x0, y0], [x1, y1]] = points.slice(-2);
  const angle = Math.atan2(y1 - y0, x1 - x0);
  const shaft = [...points.slice(0, -1), [x1 - 30 * Math.cos(angle), y1 - 30 * Math.sin(angle)]];
  return s(
    "g",
    { class: `arrow ${kind}`, style: { color: colour ?? "" } },
    s("polyline", { points: shaft.join(" ") }),
    s("path", { d: "M4 0L-32-22V22z", transform: `translate(${x1} ${y1}) rotate(${(180 * angle) / Math.PI})` }),
  );
}

/** A move's value, on its cell or along its last leg. `grade` goes from 0 for the worst to 1 for the best. */
export function badge(layout, path, text, grade) {
  const [from, to] = [path.at(-2) ?? path[0], path.at(-1)].map(layout.centre);
  const [x, y] = [0, 1].map((axis) => 0.34 * from[axis] + 0.66 * to[axis]);
  const width = Math.min(layout.width - 4, 18 + 14 * text.length);
  const kind = grade > 0.8 ? "good" : grade > 0.4 ? "fair" : "poor";
  return s(
    "g",
    { class: `badge ${kind}`, transform: `translate(${x} ${y})` },
    s("rect", { x: -width / 2, y: -17, width, height: 34, rx: 12 }),
    s("text", { "font-size": Math.min(23, (1.55 * width) / text.length) }, text),
  );
}
