// Hears the mouse, the finger and the keyboard on a board, and describes its cells to a screen reader.

import { put, range, s } from "../dom.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const [DRAG_PIXELS, SWIPE_PIXELS] = [6, 24];

/** `owner` is told of each pick, drag, hover and swipe. */
export class BoardInput {
  constructor(picture, label, owner) {
    this.picture = picture;
    this.owner = owner;
    this.focused = null;
    this.press = null;
    this.grid = s("g", { role: "grid", "aria-label": label, onkeydown: (event) => this.key(event) });
    const { element } = picture;
    element.append(this.grid);
    element.setAttribute("role", "group");
    element.addEventListener("pointerdown", (event) => this.down(event));
    element.addEventListener("pointermove", (event) => this.moved(event));
    element.addEventListener("pointerup", (event) => this.up(event));
    element.addEventListener("pointercancel", () => this.cancel());
    element.addEventListener("pointerleave", () => owner.hover(null));
    this.arrange();
  }

  arrange() {
    const { layout } = this.picture;
    const shown = layout.flipped ? [...layout.cells].reverse() : layout.cells;
    const rowOf = (cell) => Math.floor(cell / layout.cols);
    this.cells = new Map(shown.map((cell) => [
      cell,
      s("path", {
        class: "cell",
        role: "gridcell",
        tabindex: -1,
        d: layout.outline(cell, 1),
        "data-cell": cell,
        onclick: () => this.click(cell),
      }),
    ]));
    put(
      this.grid,
      [...new Set(shown.map(rowOf))].map((row) =>
        s("g", { role: "row" }, shown.filter((cell) => rowOf(cell) === row).map((cell) => this.cells.get(cell)))
      ),
    );
    this.aim(this.focused ?? shown[Math.floor(shown.length / 2)]);
  }

  describe(labelOf) {
    for (const [cell, element] of this.cells) element.setAttribute("aria-label", labelOf(cell));
  }

  /** Makes this the cell that Tab leads to. */
  aim(cell) {
    this.cells.get(this.focused)?.setAttribute("tabindex", -1);
    this.cells.get(this.focused = cell).setAttribute("tabindex", 0);
  }

  click(cell) {
    this.aim(cell);
    if (!this.dragged) this.owner.pick(cell);
  }

  key(event) {
    const { rows, cols, flipped, points, cells } = this.picture.layout;
    if (event.key === "Enter" || event.key === " ") this.owner.pick(this.focused);
    else if (event.key === "Escape") this.owner.drop(null);
    else if (STEPS[event.key] && !this.owner.slides) {
      const [down, right] = STEPS[event.key].map((far) => (flipped ? -far : far));
      const [row, col] = [Math.floor(this.focused / cols), this.focused % cols];
      const ahead = range(Math.max(rows, cols)).map((far) => [row + (far + 1) * down, col + (far + 1) * right]);
      const found = ahead.find(([y, x]) => x >= 0 && x < cols && this.cells.has(y * cols + x));
      const following = points && right ? cells[cells.indexOf(this.focused) + right] : undefined;
      if (found) this.aim(found[0] * cols + found[1]);
      else if (following !== undefined) this.aim(following); // Points need not share a row or a column with any other.
      this.cells.get(this.focused).focus();
      this.owner.hover(this.focused);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  point(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      this.picture.element.getScreenCTM().inverse(),
    );
    return [x, y];
  }

  cellAt(event) {
    return this.picture.layout.cellAt(...this.point(event));
  }

  down(event) {
    this.dragged = false;
    if (event.button === 0) this.press = { x: event.clientX, y: event.clientY, cell: this.cellAt(event) };
  }

  moved(event) {
    const { press, owner } = this;
    if (press && !event.buttons) this.cancel();
    if (!this.press) return owner.hover(event.pointerType === "mouse" ? this.cellAt(event) : null);
    const [dx, dy] = [event.clientX - press.x, event.clientY - press.y];
    if (owner.slides && Math.hypot(dx, dy) > SWIPE_PIXELS) {
      this.press = null;
      this.dragged = true;
      owner.swipe(Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? "right" : "left") : dy > 0 ? "down" : "up");
    } else if (!press.lifted && Math.hypot(dx, dy) > DRAG_PIXELS && owner.lift(press.cell)) {
      press.lifted = this.dragged = true;
      this.picture.element.setPointerCapture(event.pointerId);
    }
    if (press.lifted) owner.drag(this.point(event));
  }

  up(event) {
    if (this.press?.lifted) this.owner.drop(this.cellAt(event));
    this.press = null;
    setTimeout(() => (this.dragged = false));
  }

  cancel() {
    if (this.press?.lifted) this.owner.drop(null);
    this.press = null;
  }
}
