// A board to play on. It is handed each position with its legal moves, and knows no rules.

import { put, sentence } from "../dom.js";
import { t } from "../i18n.js";
import { BoardInput } from "./input.js";
import { badge, claim, dot, pointer, ring, tint } from "./marks.js";
import { Picking } from "./picking.js";
import { Picture } from "./picture.js";
import { cellWords } from "./words.js";

/** `on` has `moves(texts)` for a whole path, `note(text)` for advice, and optionally `cell(cell)` for any pick. */
export class Board {
  constructor(board, label, on) {
    this.picture = new Picture(board);
    this.on = on;
    this.element = this.picture.element;
    this.picking = new Picking([]);
    this.advice = {};
    this.version = 0;
    this.input = new BoardInput(this.picture, label, this);
  }

  get layout() {
    return this.picture.layout;
  }

  flip(flipped) {
    this.picture.arrange(flipped);
    this.input.arrange();
    if (this.frame) this.restore();
  }

  /** Shows a position, which cannot be played from until `allow` says so. */
  async show(frame, animated) {
    const [version, travelled] = [++this.version, this.travelled];
    this.frame = frame;
    this.travelled = false;
    this.picking = new Picking([]);
    this.advice = {};
    put(this.picture.layers.over);
    if (animated) await this.picture.animate(frame, travelled, () => version !== this.version);
    else this.picture.draw(frame.cells);
    if (version === this.version) this.mark();
  }

  allow(moves, slides) {
    this.picking = new Picking(moves);
    this.slides = slides;
    this.element.classList.toggle("grips", Boolean(slides || this.picking.movesPieces));
    if (moves.length && !this.element.contains(document.activeElement)) {
      this.input.aim(this.picking.next[0] ?? this.input.focused);
    }
    this.mark();
  }

  /** `advice` may have a `hint` path, `wrong`, `doubtful` and `pointed` cells, and `values` with a path, a text and a
   * grade each. With `awaited`, the last move is yet to be made on a real board.
   * A `count` has the `dead` cells, and `owners`, a map from each cell of territory to its seat's `name` and `colour`. */
  advise(advice) {
    this.advice = { ...this.advice, ...advice };
    this.mark();
  }

  /** Puts back whatever a hand has moved. */
  restore() {
    [this.picking.cells, this.travelled] = [[], false];
    this.picture.draw(this.frame.cells);
    this.mark();
  }

  landing(cell) {
    const { gravity, cols } = this.layout;
    return (gravity ? this.picking.next.find((one) => one % cols === cell % cols) : null) ?? cell;
  }

  pick(cell, dragged = false) {
    const { picking, picture } = this;
    if (this.on.cell) return this.on.cell(cell);
    if (!picking.ways.length) return;
    const before = picking.cells;
    const { moves, refused, skipped, unclear } = picking.pick(this.landing(cell));
    const [origin, legs] = [picking.cells[0], picking.cells.length - 1];
    if (unclear) {
      picture.carry(origin, this.layout.centre(picking.cells.at(-1)));
      return this.on.note(t("Make the capture jump by jump."));
    }
    const removes = this.layout.points && legs > 1 && picture.pieces.has(cell);
    if (skipped) picture.carry(origin, this.layout.centre(dragged || legs ? cell : origin));
    else if (legs > 0 && !removes && (dragged || legs > 1 || !moves)) {
      picture.jump(origin, cell, picking.open[0].takes[legs - 1]);
    } else if (!moves && (before.length > 1 || dragged)) picture.draw(this.frame.cells);
    if (moves) {
      this.travelled = dragged || legs > (skipped ? 0 : 1);
      this.on.moves(moves);
    } else if (refused) this.explain(refused);
    else this.on.note(legs > 0 ? t("The capture goes on. Pick the next square.") : null);
    this.mark();
  }

  /** The server knows why a move is illegal, so one that can be written down is sent to it. */
  explain(cells) {
    const { layout, frame } = this;
    const occupied = layout.looks[frame.cells[cells.at(-1)]].figure;
    if (!this.picking.movesPieces) {
      if (layout.name(cells[0]) && !this.slides) this.on.moves([layout.name(cells[0])]);
    } else if (cells.length > 1 && !occupied) this.on.moves([cells.map(layout.spoken).join("-")]);
    else if (occupied) this.on.note(frame.forced ? sentence(frame.forced) : t("This piece cannot move now."));
  }

  lift(cell) {
    const { picking } = this;
    if (!picking.movesPieces || cell === null) return false;
    if (picking.cells.at(-1) !== cell && picking.ways.some((way) => way.path[0] === cell && way.path.length > 1)) {
      if (picking.cells.length > 1) this.picture.draw(this.frame.cells);
      picking.cells = [cell];
      this.mark();
    }
    if (!picking.cells.length && this.frame.forced) this.explain([cell]);
    return picking.cells.at(-1) === cell;
  }

  drag(point) {
    this.picture.carry(this.picking.cells[0], point);
  }

  drop(cell) {
    const { cells } = this.picking;
    if (cell === null || !cells.length) return this.frame && this.restore();
    this.picture.carry(cells[0], this.layout.centre(cell));
    if (cell !== cells.at(-1)) this.pick(cell, true);
  }

  swipe(direction) {
    this.slides?.(direction);
  }

  hover(cell) {
    const target = cell === null ? null : this.landing(cell);
    const hovered = this.picking.next.includes(target) ? target : null;
    if (hovered === this.hovered) return;
    this.hovered = hovered;
    this.element.classList.toggle("pointing", hovered !== null);
    this.mark();
  }

  mark() {
    const { layout, frame, picking, advice } = this;
    if (!frame) return;
    const [next, picked, last] = [picking.next, picking.cells, frame.motion?.path ?? []];
    const pile = layout.style === "pile";
    const empty = layout.cells.filter((cell) => !layout.looks[frame.cells[cell]].figure && (!layout.edges || cell % 2));
    const anywhere = next.length === empty.length && empty.every((cell) => next.includes(cell));
    const obvious = !picked.length &&
      (picking.movesPieces || (layout.gravity ? false : anywhere || layout.style === "lines"));
    const hovered = next.includes(this.hovered) ? [this.hovered] : [];
    const tinted = ["chequered", "grid"].includes(layout.style);
    const { dead = [], owners = new Map() } = advice.count ?? {};
    for (const [cell, piece] of this.picture.pieces) piece.classList.toggle("dead", dead.includes(cell));
    const forced = frame.forced && !picked.length && !advice.awaited ? picking.ways : [];
    put(
      this.picture.layers.under,
      tinted && last.map((cell) => tint(layout, cell, "last")),
      picked.map((cell) => tint(layout, cell, "picked")),
      forced.length > 0 && next.map((cell) => tint(layout, cell, "forced")),
      (pile && hovered.length ? next.filter((cell) => cell >= hovered[0]) : hovered).map((cell) =>
        tint(layout, cell, "hovered")
      ),
    );
    put(
      this.picture.layers.over,
      ["rack", "lines"].includes(layout.style) && last.map((cell) => dot(layout, cell, "last", 8)),
      (frame.winning ?? []).map((cell) => ring(layout, cell, "winning")),
      forced.map((way) => pointer(layout, way.path, "forced")),
      !obvious && !advice.values &&
        next.map((cell) =>
          layout.looks[frame.cells[cell]].figure && !pile
            ? ring(layout, cell, "target")
            : dot(layout, cell, "target", pile ? 8 : 14)
        ),
      picking.movesPieces && !picked.length && !forced.length && next.map((cell) => ring(layout, cell, "movable")),
      [...owners].map(([cell, { colour }]) => claim(layout, cell, colour)),
      advice.wrong?.map((cell) => ring(layout, cell, "played")),
      advice.doubtful?.map((cell) => [ring(layout, cell, "halo", 34), ring(layout, cell, "doubtful", 34)]),
      advice.pointed?.map((cell) => ring(layout, cell, "winning")),
      advice.awaited && last.length > 1 && pointer(layout, last, "hint"),
      advice.hint && pointer(layout, advice.hint, "hint"),
      advice.played && pointer(layout, advice.played, "played"),
      advice.values?.map(({ path, text, grade }) => badge(layout, path, text, grade)),
    );
    const unnumbered = (cell) =>
      layout.style === "chequered" && layout.numbers.length && !layout.words[layout.name(cell)];
    const doubt = (cell) => advice.doubtful?.includes(cell) && t("doubtful");
    this.input.describe((cell) =>
      unnumbered(cell) ? [t("light square"), doubt(cell)].filter(Boolean).join(", ") : [
        layout.spoken(cell) +
          (layout.gravity && !layout.row_names[0] ? `, ${layout.rows - Math.floor(cell / layout.cols)}` : "") ||
        String(cell + 1),
        ...cellWords(layout, cell, layout.looks[frame.cells[cell]]),
        doubt(cell),
        dead.includes(cell) && t("dead"),
        owners.has(cell) && t("territory of {seat}", { seat: owners.get(cell).name }),
        picked.includes(cell) ? t("selected") : next.includes(cell) && t("can be picked"),
      ].filter(Boolean).join(", ")
    );
  }
}
