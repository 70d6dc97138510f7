// Draws the empty board, and its coordinates.

import { range, s } from "../dom.js";
import { polygon } from "./layout.js";

export const PAPER = "#f6efe0";

const circle = ([x, y], r) => `M${x} ${y - r}a${r} ${r} 0 0 0 0 ${2 * r} ${r} ${r} 0 0 0 0 ${-2 * r}z`;

function squares(layout, fillOf, attributes) {
  return layout.cells.map((cell) => s("path", { d: layout.outline(cell), fill: fillOf(cell), ...attributes }));
}

function goLines({ rows, cols, centre }) {
  const [right, bottom] = [100 * (cols - 1), 100 * (rows - 1)];
  const d = [
    ...range(rows).map((row) => `M0 ${100 * row}H${right}`),
    ...range(cols).map((col) => `M${100 * col} 0V${bottom}`),
  ];
  const near = cols > 11 ? 3 : 2;
  const stars = cols < 7 ? [] : [near, cols - 1 - near, ...(cols % 2 && cols > 13 ? [(cols - 1) / 2] : [])];
  const points = [
    ...stars.flatMap((row) => stars.map((col) => row * cols + col)),
    ...(cols % 2 ? [(cols * cols - 1) / 2] : []),
  ];
  return [
    s("path", { d: d.join(""), stroke: "#4a3414", "stroke-width": 2.5, "stroke-linecap": "square" }),
    points.map((cell) => s("path", { d: circle(centre(cell), 8), fill: "#4a3414" })),
  ];
}

function bands({ sides, rim, bandReach }) {
  const [outer, inner] = [rim(bandReach), rim(0)];
  return sides.map(([side, , fill]) => {
    const next = (side + 1) % 4;
    return s("path", { class: "side", d: polygon([outer[side], outer[next], inner[next], inner[side]]), fill });
  });
}

/** A board of points or of edges is one sheet. `own` gives a cell's colour. */
function sheet(layout, own) {
  const { centre, part } = layout;
  const paper = layout.looks[0].background || PAPER;
  const drawn = (cell) => {
    const [x, y] = centre(cell);
    if (part(cell) === "across") return s("path", { class: "free", d: `M${x - 100} ${y}h200` });
    if (part(cell) === "down") return s("path", { class: "free", d: `M${x} ${y - 100}v200` });
    const fill = own(cell) || paper;
    if (part(cell) === "box") return s("rect", { x: x - 100, y: y - 100, width: 200, height: 200, fill });
    if (part(cell) === "dot") return null;
    return s("circle", fill === paper ? { class: "point", cx: x, cy: y, r: 10 } : { cx: x, cy: y, r: 41, fill });
  };
  const boxesFirst = (one, other) => Number(part(other) === "box") - Number(part(one) === "box");
  return [
    s("path", { d: polygon(layout.rim(0.5)), fill: paper }),
    layout.links.map((link) => s("path", { class: "link", d: `M${link.map(centre).join("L")}` })),
    [...layout.cells].sort(boxesFirst).map(drawn),
  ];
}

/** `cells` says what stands where, since a game may colour a cell by its contents. */
export function backdrop(layout, cells) {
  const { box, cols, looks } = layout;
  const own = (cell) => looks[cells[cell]]?.background;
  const dark = (cell) => (Math.floor(cell / cols) + (cell % cols) + layout.rows) % 2;
  const drawn = {
    chequered: () =>
      squares(layout, (cell) => (dark(cell) ? "#b58863" : "#f0d9b5"), { "shape-rendering": "crispEdges" }),
    lines: () => goLines(layout),
    tiles: () =>
      layout.cells.map((cell) => {
        const [x, y] = layout.centre(cell);
        return s("rect", { class: "slot", x: x - 45, y: y - 45, width: 90, height: 90, rx: 8 });
      }),
    pile: () =>
      layout.cells.map((cell) => {
        const [x, y] = layout.centre(cell);
        return s("rect", { x: x - 7, y: y - 135, width: 14, height: 276, rx: 7, fill: "#00000021" });
      }),
    grid: () =>
      layout.points || layout.edges
        ? sheet(layout, own)
        : squares(layout, (cell) => own(cell) || PAPER, { stroke: "#00000047", "stroke-width": 2 }),
  }[layout.style];
  return [s("rect", { class: "ground", ...box, rx: box.width / 50 }), bands(layout), drawn?.()];
}

/** What lies over the pieces: a rack's front, the dots between edges, and the coordinates. */
export function front(layout) {
  const { box, rows, cols, cells, centre, edge } = layout;
  const corner = box.width / 50;
  const rounded = `M${box.x + corner} ${box.y}h${box.width - 2 * corner}q${corner} 0 ${corner} ${corner}v${
    box.height - 2 * corner
  }q0 ${corner} ${-corner} ${corner}h${2 * corner - box.width}q${-corner} 0 ${-corner} ${-corner}v${
    2 * corner - box.height
  }q0 ${-corner} ${corner} ${-corner}z`;
  const holes = () => cells.map((cell) => circle(centre(cell), 40)).join("");
  const text = (name, x, y) => name && s("text", { class: "coordinate", x, y, "font-size": 0.56 * edge }, name);
  const line = (members, axis, sign) => members.map(centre).sort((one, other) => sign * (one[axis] - other[axis]))[0];
  const names = () => [
    range(rows).map((row) => {
      const start = line(cells.filter((cell) => Math.floor(cell / cols) === row), 0, 1);
      return start && text(layout.row_names[row], start[0] - 50 - edge / 2, start[1]);
    }),
    range(cols).map((col) => {
      const end = line(cells.filter((cell) => cell % cols === col), 1, -1);
      const [x, y] = layout.hex ? [38, 50 + edge / 2] : [0, 50 + edge / 2];
      return end && text(layout.col_names[col], end[0] + x, end[1] + y);
    }),
  ];
  const reach = layout.sides.length ? layout.bandReach : 0.5;
  const [first, last] = [-reach - edge / 200, reach + edge / (layout.hex ? 173 : 200) - 1];
  const namesOnRim = () => [
    range(rows).map((row) =>
      text(layout.row_names[row], ...layout.place(row, layout.flipped ? cols - 1 - first : first))
    ),
    range(cols).map((col) =>
      text(layout.col_names[col], ...layout.place(layout.flipped ? -1 - last : rows + last, col))
    ),
  ];
  const dots = cells.filter((cell) => layout.part(cell) === "dot").map(centre);
  return [
    dots.map(([cx, cy]) => s("circle", { class: "point", cx, cy, r: 14 })),
    layout.style === "rack" && s("path", { class: "rack", d: rounded + holes(), "fill-rule": "evenodd" }),
    layout.named && !layout.numbers.length && (layout.framed ? namesOnRim() : names()),
    layout.named &&
    layout.numbers.map(([cell, number]) =>
      s("text", { class: "number", x: centre(cell)[0] - 47, y: centre(cell)[1] - 39 }, number)
    ),
  ];
}
