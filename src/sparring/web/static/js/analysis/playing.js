// Starts a game from a position on the analysis board.

import { div } from "../dom.js";
import { t } from "../i18n.js";
import { openTable } from "../pages/gallery.js";
import { field, formDialog, select } from "../parts/controls.js";
import { agentName } from "../server.js";

const FULL_STRENGTH = "level-7";

/** Asks for the side, which is `seat` by default, and for the opponent. */
export function playFrom(game, position, seat) {
  const side = select(game.seats.map(({ name }, at) => [at, name]), seat);
  const agents = game.agents.map((agent) => [agent, agentName(agent, game.runs)]);
  const opponent = select([...agents, ["human", t("A person at this screen")]], FULL_STRENGTH);
  const fields = div("fields", field(t("Your side"), side), field(t("Your opponent"), opponent));
  return formDialog(t("Play from here"), t("Start the game"), fields, () => {
    const seats = game.seats.map((_, at) => (at === side.chosen() ? "human" : opponent.chosen()));
    return openTable({ game: game.game, position, seats });
  });
}
