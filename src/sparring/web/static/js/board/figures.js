// Draws one piece around the origin. Each colour has a shape too, for those who cannot tell colours apart.

import { s } from "../dom.js";

export const SHAPES = [
  "M0-1A1 1 0 0 1 0 1 1 1 0 0 1 0-1z",
  "M0-1.2L1.2 0 0 1.2-1.2 0z",
  "M0-1.2L1.15 .85H-1.15z",
  "M-.9-.9H.9V.9H-.9z",
  "M0-1.1L1 -.55V.55L0 1.1-1 .55V-.55z",
  "M0 1.2L1.15-.85H-1.15z",
];
const STROKES = {
  X: "M-26-26L26 26M26-26L-26 26",
  O: "M0-28A28 28 0 0 1 0 28 28 28 0 0 1 0-28z",
  Y: "M-25-27L0 1 25-27M0 1V29",
  Z: "M-24-26H24L-24 26H24",
};
const CROWN = "M-22 14L-26-13-12-2 0-20 12-2 26-13 22 14zM-22 18H22V23H-22z";
const PAWN = "M0-38a14 14 0 0 1 9 25l9 5v6H8Q9 14 22 24l5 12H-27l5-12Q-9 14-8-2H-18v-6l9-5A14 14 0 0 1 0-38z";

function isLight(colour) {
  const digits = colour.length < 7 ? colour.replace(/\w/g, "$&$&") : colour;
  const [red, green, blue] = [1, 3, 5].map((from) => parseInt(digits.slice(from, from + 2), 16));
  return !(0.299 * red + 0.587 * green + 0.114 * blue <= 150);
}

export function shape(index, size, attributes) {
  const d = SHAPES[index % SHAPES.length];
  return s("path", {
    d,
    transform: `scale(${size})`,
    "stroke-width": 3 / size,
    "stroke-linejoin": "round",
    ...attributes,
  });
}

function label(text, colour, room = 84) {
  const size = Math.min(48, (1.6 * room) / [...text].length);
  return s("text", { class: "label", fill: colour, "font-size": size }, text);
}

function disc(look, style) {
  const light = isLight(look.colour);
  const radius = style === "lines" ? 47 : 41;
  const ink = light ? "#00000066" : "#ffffffa6";
  const man = style === "chequered";
  return [
    style !== "rack" && s("circle", { r: radius, cy: man ? 5 : 3, fill: man && light ? "#9c8f7a" : "#00000066" }),
    s("circle", { r: radius, fill: look.colour, stroke: "#00000073", "stroke-width": 1.5 }),
    s("circle", { r: radius, fill: light ? "#c9b99a1f" : "#ffffff1a" }),
    man && s("circle", { r: 32, fill: "none", stroke: ink, "stroke-width": 2 }),
    look.figure === "king"
      ? s("path", { d: CROWN, fill: light ? "#a8741a" : "#f2c14e", transform: "scale(.92) translate(0 -2)" })
      : shape(look.shape, man ? 17 : style === "lines" ? 13 : 19, { fill: "none", stroke: ink }),
  ];
}

const FIGURES = {
  disc,
  king: disc,
  pawn: (look) => [
    s("path", { d: PAWN, fill: look.colour, stroke: "#1c1c1c", "stroke-width": 2.5, "stroke-linejoin": "round" }),
    s("g", { transform: "translate(0 24)" }, shape(look.shape, 6, { fill: isLight(look.colour) ? "#555" : "#ddd" })),
  ],
  stick: () => [
    s("rect", { x: -6, y: -120, width: 20, height: 268, rx: 4, fill: "#00000033" }),
    s("rect", { x: -9, y: -125, width: 18, height: 268, rx: 3, fill: "#ecc98d" }),
    s("rect", { x: 3, y: -125, width: 6, height: 268, rx: 3, fill: "#d2a763" }),
    s("ellipse", { cy: -124, rx: 14, ry: 22, fill: "#c8372d" }),
    s("ellipse", { cx: -4, cy: -131, rx: 4, ry: 8, fill: "#ffffff55" }),
  ],
  tile: (look) => [
    s("rect", { x: -45, y: -45, width: 90, height: 90, rx: 8, fill: look.background }),
    s("g", { transform: "scale(.85)" }, label(look.label, look.colour)),
  ],
  token: (look) => [
    shape(look.shape, 34, { fill: look.colour || "#555", stroke: "#00000066" }),
    s("g", { transform: "scale(.75)" }, label(look.label, isLight(look.colour || "#555") ? "#111" : "#fff", 56)),
  ],
  text: (look) =>
    STROKES[look.label]
      ? s("path", { class: "mark", d: STROKES[look.label], stroke: look.colour || "#333" })
      : label(look.label, look.colour || "#333"),
};

export const figure = (look, style) => s("g", { class: "figure" }, FIGURES[look.figure](look, style));

/** A line between two dots. */
export const bar = (look, across) =>
  s(
    "g",
    { class: "figure" },
    s("path", { class: "bar", d: across ? "M-100 0H100" : "M0-100V100", stroke: look.colour || "#333" }),
  );

/** On a point, a letter stands on a counter, which hides the lines. */
export const counter = (look, paper) =>
  s(
    "g",
    { class: "figure" },
    s("circle", { class: "counter", r: 41, fill: look.background || paper }),
    FIGURES.text(look),
  );

export const smallFigure = (content, classes = "seat-icon") =>
  s("svg", { class: classes, viewBox: "-50 -50 100 100", "aria-hidden": "true" }, content);

/** A seat's piece or, where it has none, a shape of its own. */
export function seatIcon(game, seat) {
  const look = game.board?.looks[game.seats[seat].look];
  const square = { x: -46, y: -46, width: 92, height: 92, rx: 14, stroke: "#8888", "stroke-width": 4 };
  const ground = look?.figure === "text" && look.background && s("rect", { ...square, fill: look.background });
  const fill = game.seats[seat].colour || "currentColor";
  const piece = look?.figure ? figure(look, game.board.style) : shape(seat, 32, { fill });
  return smallFigure([ground, piece], `seat-icon tone-${seat % 6}`);
}
