// Where a board's cells lie in its picture. A cell is 100 units wide, except for a stick's.

import { range } from "../dom.js";

const HEX_RISE = 50 * Math.sqrt(3);

export function layoutOf(board, { flipped = false, labelled = true } = {}) {
  const { rows, cols, style } = board;
  const [width, height] = style === "pile" ? [62, 330] : [100, 100];
  const hex = board.shape === "hex";
  const named = labelled && style !== "tiles" && board.col_names.some(Boolean);
  const cells = range(rows * cols).filter((cell) => !board.holes.includes(cell));

  function centre(cell) {
    const shown = flipped ? rows * cols - 1 - cell : cell;
    const [row, col] = [Math.floor(shown / cols), shown % cols];
    return hex ? [100 * (col + row / 2), HEX_RISE * row] : [width * col, height * row];
  }

  const name = (cell) => board.col_names[cell % cols] + board.row_names[Math.floor(cell / cols)];
  const edge = named && !board.numbers.length ? Math.max(26, 5.2 * Math.max(rows, cols)) : style === "pile" ? 30 : 8;
  const [xs, ys] = [0, 1].map((axis) => cells.map((cell) => centre(cell)[axis]));
  const [reachX, reachY] = [width / 2 + edge, (hex ? 58 : height / 2) + edge];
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
    width,
    height,
    name,
    /** What players call it, which may be a number. */
    spoken: (cell) => board.words[name(cell)] ?? name(cell),
    /** The outline of a cell, as a path. */
    outline(cell, inset = 0) {
      const [x, y] = centre(cell);
      const corners = hex
        ? range(6).map((at) => [Math.sin, Math.cos].map((turn) => (57.7 - inset) * turn((at * Math.PI) / 3)))
        : [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([dx, dy]) => [dx * (width / 2 - inset), dy * (height / 2 - inset)]);
      return `M${corners.map(([dx, dy]) => `${(x + dx).toFixed(1)} ${(y + dy).toFixed(1)}`).join("L")}z`;
    },
    cellAt(x, y) {
      const distance = (cell) => Math.hypot((centre(cell)[0] - x) / width, (centre(cell)[1] - y) / height);
      const nearest = cells.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
      return distance(nearest) < 0.75 ? nearest : null;
    },
  };
}

export const at = ([x, y]) => `translate(${x}px, ${y}px)`;
