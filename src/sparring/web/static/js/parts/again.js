// New games that follow from an earlier one.

import { get } from "../api.js";
import { chosenLevel, openTable } from "../pages/gallery.js";

function clockOf({ time_control: control }) {
  return control && { seconds: control[0], increment: control[1] };
}

export function playAgain(game, state) {
  const seats = state.seats.map(({ agent }) => agent);
  return openTable({ game: game.game, seats, position: state.start, clock: clockOf(state) });
}

/**
 * A game from a ply of this one, with the same clock and agents. Whoever played one side keeps it, and anyone else gets
 * the side to move.
 */
export async function tryAgain(game, state, ply) {
  const { text, turn } = await get(`/tables/${state.id}/positions/${ply}`);
  const agents = state.seats.map(({ agent }) => agent);
  const played = state.place === "browser"
    ? state.mine
    : agents.flatMap((agent, at) => (agent === "human" ? [at] : []));
  const own = played.length === 1 ? played[0] : Math.max(turn, 0);
  const opponent = (at) => [agents[at], ...agents, chosenLevel(), "level-4"].find((one) => game.agents.includes(one));
  const seats = agents.map((_, at) => (at === own ? "human" : opponent(at)));
  await openTable({ game: game.game, position: text, seats, clock: clockOf(state) });
}
