// Starts a game from a position on the analysis board.

import { guarded, h, say } from "../dom.js";
import { t } from "../i18n.js";
import { openTable } from "../pages/gallery.js";
import { button, dialog, field, select } from "../parts/controls.js";
import { agentName } from "../server.js";

const FULL_STRENGTH = "level-7";

/** Asks for the side, which is `seat` by default, and for the opponent. */
export function playFrom(game, position, seat) {
  return dialog(t("Play from here"), (close) => {
    const side = select(game.seats.map(({ name }, at) => [at, name]), seat);
    const agents = game.agents.map((agent) => [agent, agentName(agent, game.runs)]);
    const opponent = select([...agents, ["human", t("A person at this screen")]], FULL_STRENGTH);
    const problem = h("p", { class: "problem", role: "alert" });
    const onsubmit = guarded(async () => {
      const seats = game.seats.map((_, at) => (at === side.chosen() ? "human" : opponent.chosen()));
      await openTable({ game: game.game, position, seats });
      close();
    }, (text) => say(problem, text));
    return h(
      "form",
      { class: "stack", onsubmit },
      h("div", { class: "fields" }, field(t("Your side"), side), field(t("Your opponent"), opponent)),
      problem,
      h(
        "div",
        { class: "row end" },
        button(t("Cancel"), () => close()),
        h("button", { class: "primary" }, t("Start the game")),
      ),
    );
  });
}
