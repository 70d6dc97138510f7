// A set of matchboxes, with the beads in each.

import { dot, pointer } from "../board/marks.js";
import { thumbnail } from "../board/picture.js";
import { div, h, put, range, refresh, s, stack } from "../dom.js";
import { compact, number, t, tn } from "../i18n.js";
import { button } from "./controls.js";
import { moveName } from "./stage.js";

const counted = (beads) => (beads < 100_000 ? number(beads) : compact(beads));

const COLOURS = ["#d62839", "#f2c500", "#2470e0", "#12a150", "#f07f16", "#8a4fbf", "#f49ac1", "#7b4a21", "#19b5c4"];
const [BEADS_DRAWN, BOXES_AT_FIRST] = [20, 24];

export const bead = (colour) => h("span", { class: "bead", style: { background: COLOURS[colour] } });

export const boxName = (game, boxes, index) =>
  game.pile
    ? tn("{count} stick", "{count} sticks", parseInt(boxes[index].text))
    : t("Box {number}", { number: boxes.slice(0, index + 1).filter(({ seat }) => seat === boxes[index].seat).length });

/** One box serves a position and all its mirror images, so a bead's move may have another name on the board. */
export function mirroring(game, boxes, move, { box, colour }) {
  const names = { boxed: moveName(game, boxes[box].moves[colour].move), move: moveName(game, move) };
  return names.boxed === names.move
    ? t("The box is a mirrored or turned copy of the board.")
    : t("The box is a mirrored or turned copy of the board: its {boxed} is {move} there.", names);
}

function label(game, box) {
  const picture = thumbnail(game.board, box.cells);
  if (!game.pile) {
    put(
      picture.layers.over,
      box.moves.map(({ path }, colour) =>
        path.length > 1
          ? pointer(picture.layout, path, "bead-move", COLOURS[colour])
          : s("g", { fill: COLOURS[colour] }, dot(picture.layout, path[0], "bead-move", 20))
      ),
    );
  }
  return picture.element;
}

/** Few beads are drawn one by one, and many in proportion. */
function drawer(counts) {
  const scale = Math.min(1, BEADS_DRAWN / counts.reduce((sum, count) => sum + count));
  return counts.map((count, colour) =>
    range(Math.max(Math.round(count * scale), Math.min(count, 1))).map(() => bead(colour))
  );
}

export class Matchboxes {
  constructor(game, boxes, seat) {
    this.game = game;
    this.boxes = boxes;
    this.seat = seat;
    this.cards = new Map();
    this.everything = false;
    this.own = range(boxes.length).filter((index) => boxes[index].seat === seat);
    this.list = h("ul", { class: "matchboxes" });
    this.more = h("div");
    this.element = stack(this.list, this.more);
  }

  card(index) {
    if (!this.cards.has(index)) {
      const contents = div("contents");
      const name = h("h3", {}, boxName(this.game, this.boxes, index));
      this.cards.set(index, h("li", { class: "matchbox" }, name, label(this.game, this.boxes[index]), contents));
    }
    return this.cards.get(index);
  }

  /** `round` is the game whose beads and rewards are shown. */
  set(beads, round) {
    const drawn = new Map(round?.moves.filter((move) => move.bead).map((move) => [move.bead.box, move]));
    const shown = this.own.filter((index, at) => this.everything || at < BOXES_AT_FIRST || drawn.has(index));
    refresh(this.list, shown, () => shown.map((index) => this.card(index)));
    refresh(this.more, [this.everything, this.own.length], () =>
      !this.everything && this.own.length > BOXES_AT_FIRST &&
      button(
        tn("Show all {count} box", "Show all {count} boxes", this.own.length),
        () => ((this.everything = true), this.set(...this.last)),
      ));
    this.last = [beads, round];
    for (const index of shown) {
      const reward = round?.rewards.find((one) => one.box === index);
      const [card, turn] = [this.card(index), drawn.get(index)];
      card.classList.toggle("open", drawn.has(index));
      refresh(card.lastChild, [beads[index], turn, reward], () => [
        div("drawer", drawer(beads[index])),
        h(
          "ul",
          {},
          this.boxes[index].moves.map(({ move }, colour) =>
            h(
              "li",
              { class: turn?.bead.colour === colour ? "drawn" : null },
              bead(colour),
              h("span", {}, moveName(this.game, move)),
              reward?.colour === colour &&
                h(
                  "span",
                  { class: `tag ${reward.beads > 0 ? "good" : "bad"}` },
                  reward.beads > 0 ? `+${reward.beads}` : `−${-reward.beads}`,
                ),
              h("strong", {}, counted(beads[index][colour])),
            )
          ),
        ),
        turn?.bead.mirrored &&
        h(
          "small",
          { class: "mirrored" },
          t("Mirrored or turned: {move} on the board", { move: moveName(this.game, turn.move) }),
        ),
      ]);
    }
  }
}
