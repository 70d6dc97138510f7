// A board's picture: its pieces, and how they move. It knows no rules.

import { put, s, sleep } from "../dom.js";
import { backdrop, front, PAPER } from "./backdrop.js";
import { bar, counter, figure } from "./figures.js";
import { at, layoutOf } from "./layout.js";

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const [STEP, SLIDE, FADE] = [190, 100, 160];

export class Picture {
  constructor(board, options) {
    this.board = board;
    this.options = options;
    const names = ["ground", "under", "pieces", "front", "over"];
    this.layers = Object.fromEntries(names.map((name) => [name, s("g", { "aria-hidden": "true" })]));
    this.element = s("svg", { class: `board ${board.style}` }, Object.values(this.layers));
    this.cells = [];
    this.pieces = new Map();
    this.arrange(options?.flipped);
  }

  arrange(flipped) {
    this.layout = layoutOf(this.board, { ...this.options, flipped });
    const { x, y, width, height } = this.layout.box;
    this.element.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
    this.element.style.aspectRatio = width / height;
    this.groundKey = null;
    put(this.layers.front, front(this.layout));
  }

  piece(kind, cell) {
    const look = this.board.looks[kind];
    const style = { transform: at(this.layout.centre(cell)) };
    const part = this.layout.part(cell);
    if (!look.figure || part === "dot") return null;
    const drawn = part === "across" || part === "down"
      ? bar(look, part === "across")
      : part === "point" && look.figure === "text"
      ? counter(look, this.board.looks[0].background || PAPER)
      : figure(look, this.board.style);
    return s("g", { class: "piece", style }, drawn);
  }

  draw(cells) {
    const { looks, style } = this.board;
    const key = style === "grid" ? cells.map((kind) => looks[kind].background).join() : style;
    if (key !== this.groundKey) put(this.layers.ground, backdrop(this.layout, cells));
    this.groundKey = key;
    this.cells = cells;
    const drawn = this.layout.cells.map((cell) => [cell, this.piece(cells[cell], cell)]);
    this.pieces = new Map(drawn.filter(([, piece]) => piece));
    put(this.layers.pieces, [...this.pieces.values()]);
  }

  /** Puts the piece that stands on `cell` at a point, on top of the others. */
  carry(cell, point, milliseconds = 0) {
    const piece = this.pieces.get(cell);
    if (!piece) return;
    const frames = { transform: [piece.style.transform, piece.style.transform = at(point)] };
    if (piece.nextSibling) this.layers.pieces.append(piece);
    if (milliseconds && !calm.matches) piece.animate(frames, { duration: milliseconds, easing: "ease-in-out" });
  }

  jump(origin, target, victim) {
    this.carry(origin, this.layout.centre(target), STEP);
    this.pieces.get(victim)?.classList.add("taken");
  }

  /** Shows how a move led to these cells. With `travelled`, a hand has moved the piece already. */
  async animate({ cells, motion }, travelled, superseded) {
    const { path: picked = [], takes = [], slides = [] } = motion ?? {};
    const before = [...this.cells];
    const removes = this.layout.points && this.pieces.has(picked.at(-1)) &&
      !this.board.looks[cells[picked.at(-1)]].figure;
    const path = removes ? picked.slice(0, -1) : picked; // In a1-a4xd2, nothing travels to d2.
    if (calm.matches || document.hidden) return this.draw(cells);
    for (const [from, to] of slides) this.carry(from, this.layout.centre(to), SLIDE);
    if (slides.length) await sleep(SLIDE);
    for (let leg = 1; leg < path.length && !travelled && !superseded(); leg++) {
      this.jump(path[0], path[leg], takes[leg - 1]);
      await sleep(STEP + (leg + 1 < path.length ? 70 : 0));
    }
    if (superseded()) return;
    if (path.length > 1) [before[path[0]], before[path.at(-1)]] = [cells[path[0]], before[path[0]]];
    const old = this.pieces;
    this.draw(cells);
    const merged = slides.map(([, to]) => to).filter((to, index, all) => all.indexOf(to) < index);
    for (const cell of merged) this.effect(cell, { scale: [1, 1.18, 1] }, FADE);
    const changed = slides.length ? [] : this.layout.cells.filter((cell) => before[cell] !== cells[cell]);
    const longest = Math.max(0, ...changed.map((cell) => this.change(cell, old.get(cell))));
    if (this.board.style !== "tiles") await sleep(longest);
  }

  effect(cell, frames, duration) {
    this.pieces.get(cell)?.firstChild.animate(frames, { duration, easing: "ease-out" });
    return duration;
  }

  /** A piece arrives, turns over or leaves. Returns how long that takes. */
  change(cell, old) {
    if (this.pieces.has(cell) && old) return this.effect(cell, { scale: ["0 1", "1 1"] }, 1.6 * FADE);
    if (this.pieces.has(cell) && this.board.gravity) {
      const height = this.layout.centre(cell)[1] + 100;
      const duration = 16 * Math.sqrt(height);
      this.pieces.get(cell).firstChild.animate({ translate: [`0 ${-height}px`, "0 0"] }, {
        duration,
        easing: "ease-in",
      });
      return duration;
    }
    if (this.pieces.has(cell)) return this.effect(cell, { scale: [0.4, 1], opacity: [0.3, 1] }, FADE);
    if (!old) return 0;
    const lifted = this.board.style === "pile";
    const duration = lifted ? 2.5 * FADE : FADE;
    this.layers.pieces.append(old);
    const frames = { opacity: [1, 0], translate: ["0 0", lifted ? "0 -70px" : "0 0"] };
    old.firstChild.animate(frames, { duration, fill: "forwards" }).onfinish = () => old.remove();
    return duration;
  }
}

/** A still picture, for a card or a label. */
export function thumbnail(board, cells, options) {
  const picture = new Picture(board, { labelled: false, ...options });
  picture.draw(cells);
  picture.element.setAttribute("aria-hidden", "true");
  return picture;
}
