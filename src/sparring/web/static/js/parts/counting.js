// The count at the end of a game such as Go: the dead stones, the territory and the sums, and agreeing to them.

import { post } from "../api.js";
import { div, h, refresh } from "../dom.js";
import { number, t, tn } from "../i18n.js";
import { button } from "./controls.js";
import { ownSeats, sitterName } from "./players.js";

function sum({ stones, territory, komi }) {
  return [
    tn("{count} stone", "{count} stones", stones),
    "+",
    t("{points} territory", { points: territory }),
    ...(komi ? [komi < 0 ? "−" : "+", t("{points} komi", { points: number(Math.abs(komi), 2) })] : []),
  ].join(" ");
}

export class Counting {
  constructor(game, stage, path) {
    this.game = game;
    this.stage = stage;
    this.path = `${path}/count`;
    this.element = h("section", { class: "count", "aria-label": t("The count") });
  }

  /** With null, the board shows another position. */
  set(state) {
    const { game, stage: { board } } = this;
    const count = state?.count;
    if (!count && !this.count) return;
    const open = Boolean(count?.agreed) && ownSeats(state).length > 0;
    const owner = (seat) => ({ name: game.seats[seat].name, colour: game.board.looks[game.seats[seat].look].colour });
    const owners = new Map(count?.territory.flatMap((cells, seat) => cells.map((cell) => [cell, owner(seat)])));
    this.count = count;
    board.on.cell = open ? (cell) => this.toggle(cell) : null;
    board.advise({ count: count && { dead: count.dead, owners } });
    refresh(this.element, [count, open], () => count && [this.sums(), open && this.question(state)]);
  }

  toggle(cell) {
    const { stage } = this;
    post(`${this.path}/mark`, { cell, dead: !this.count.dead.includes(cell) })
      .catch((error) => stage.tell(error.message));
  }

  sums() {
    return h(
      "ul",
      { "aria-live": "polite" },
      this.count.tallies.map((tally, seat) =>
        h("li", {}, `${this.game.seats[seat].name}: ${sum(tally)} = `, h("strong", {}, number(tally.total, 2)))
      ),
    );
  }

  question(state) {
    const { agreed, dead } = this.count;
    const accepted = ownSeats(state).every((seat) => agreed.includes(seat));
    const others = accepted ? [] : agreed.map((seat) => t("{name} has accepted.", { name: sitterName(state, seat) }));
    const advice = accepted
      ? t("You have accepted. If the others do not answer, play on.")
      : t("Faded stones are dead. Pick a stone to mark it as dead or alive.");
    return [
      h("p", { role: "status" }, [advice, ...others].join(" ")),
      div(
        "row centred",
        !accepted && button(t("Accept the count"), () => post(`${this.path}/accept`, { dead }), { class: "primary" }),
        button(t("Play on"), () => post(`${this.path}/resume`)),
      ),
    ];
  }
}
