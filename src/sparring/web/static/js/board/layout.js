// Where a board's cells lie in its picture. A cell is 100 units wide, except for a stick's.

import { range } from "../dom.js";

const HEX_RISE = 50 * Math.sqrt(3);
const PARTS = ["dot", "across", "down", "box"];
// On a board of edges, how far a dot and a box reach for the pointer. The edges have all that lies between.
const [DOT, BOX] = [18, 55];
const SQUARE = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
const EDGE = [[DOT - 100, -DOT], [-BOX, BOX - 100], [BOX, BOX - 100], [100 - DOT, -DOT]];
const ACROSS = [...EDGE, ...EDGE.map(([x, y]) => [-x, -y])];
const OUTLINES = {
  dot: SQUARE.map(([x, y]) => [DOT * x, DOT * y]),
  across: ACROSS,
  down: ACROSS.map(([x, y]) => [y, x]),
  box: SQUARE.map(([x, y]) => [BOX * x, BOX * y]),
};

export const polygon = (points) => `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}z`;

export function layoutOf(board, { flipped = false, labelled = true } = {}) {
  const { rows, cols, style } = board;
  const [width, height] = style === "pile" ? [62, 330] : [100, 100];
  const [hex, edges, points] = [board.shape === "hex", board.shape === "edges", board.links.length > 0];
  const named = labelled && style !== "tiles" && board.col_names.some(Boolean);
  const cells = range(rows * cols).filter((cell) => !board.holes.includes(cell));

  function place(down, right) {
    const [row, col] = flipped ? [rows - 1 - down, cols - 1 - right] : [down, right];
    return hex ? [100 * (col + row / 2), HEX_RISE * row] : [width * col, height * row];
  }

  const centre = (cell) => place(Math.floor(cell / cols), cell % cols);
  const part = (cell) => edges ? PARTS[Math.floor(cell / cols) % 2 * 2 + cell % cols % 2] : points ? "point" : "box";
  /** The board's corners, clockwise from its top left, so many cells beyond the centres of its own. */
  const rim = (reach) =>
    SQUARE.map(([x, y]) => place(y < 0 ? -reach : rows - 1 + reach, x < 0 ? -reach : cols - 1 + reach));
  const bandReach = hex ? 0.9 : 0.7;

  const name = (cell) => board.col_names[cell % cols] + board.row_names[Math.floor(cell / cols)];
  const edge = named && !board.numbers.length ? Math.max(26, 5.2 * Math.max(rows, cols)) : style === "pile" ? 30 : 8;
  const framed = board.sides.length > 0 || points;
  const spots = framed ? rim(board.sides.length ? bandReach : 0.5) : cells.map(centre);
  const [xs, ys] = [0, 1].map((axis) => spots.map((spot) => spot[axis]));
  const [reachX, reachY] = framed ? [edge, edge] : [width / 2 + edge, (hex ? 58 : height / 2) + edge];
  const box = { x: Math.min(...xs) - reachX, y: Math.min(...ys) - reachY };
  Object.assign(box, { width: Math.max(...xs) + reachX - box.x, height: Math.max(...ys) + reachY - box.y });

  return {
    ...board,
    cells,
    centre,
    box,
    edge,
    named,
    flipped,
    hex,
    edges,
    points,
    framed,
    place,
    part,
    rim,
    bandReach,
    width,
    height,
    name,
    /** What players call it, which may be a number. */
    spoken: (cell) => board.words[name(cell)] ?? name(cell),
    /** The outline of a cell, as a path. */
    outline(cell, inset = 0) {
      const [x, y] = centre(cell);
      const corners = edges
        ? OUTLINES[part(cell)]
        : hex
        ? range(6).map((at) => [Math.sin, Math.cos].map((turn) => (57.7 - inset) * turn((at * Math.PI) / 3)))
        : SQUARE.map(([dx, dy]) => [dx * (width / 2 - inset), dy * (height / 2 - inset)]);
      return polygon(corners.map(([dx, dy]) => [x + dx, y + dy]));
    },
    cellAt(x, y) {
      const distance = (cell) => Math.hypot((centre(cell)[0] - x) / width, (centre(cell)[1] - y) / height);
      const within = (cell, reach) => Math.max(Math.abs(centre(cell)[0] - x), Math.abs(centre(cell)[1] - y)) < reach;
      const held = edges ? cells.find((cell) => within(cell, { dot: DOT, box: BOX }[part(cell)] ?? 0)) : undefined;
      const others = edges ? cells.filter((cell) => cell % 2) : cells;
      const nearest = others.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best), others[0]);
      return held ?? (distance(nearest) < (edges ? 0.9 : 0.75) ? nearest : null);
    },
  };
}

export const at = ([x, y]) => `translate(${x}px, ${y}px)`;
