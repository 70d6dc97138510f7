// Says how a game stands, with the names of those who play it. It takes a table's state, or its entry in the history.

import { number, t } from "../i18n.js";
import { sitterName } from "./players.js";

const joined = (...sentences) => sentences.flat().filter(Boolean).join(" ");
const isYou = ({ mine, seats }, seat) => mine.length === 1 && mine[0] === seat && !seats[seat].name;

/** Such as "Ann (X)". People without names differ only by their marks. */
export function called(table, marks, seat) {
  const { agent, name } = table.seats[seat];
  if (agent === "human" && !name && table.mine.length > 1) return marks[seat];
  return `${sitterName(table, seat)} (${marks[seat]})`;
}

function outcome(table, marks) {
  const { winners } = table;
  if (!winners) return t("The stand-in wins, so nobody scores.");
  const names = winners.map((seat) => called(table, marks, seat));
  if (names.length > 1) return t("{names} share the win.", { names: names.join(t(" and ")) });
  if (!names.length) return t("A draw.");
  return isYou(table, winners[0]) ? t("You win.") : t("{name} wins.", { name: names[0] });
}

/** Who left, and who ended the game. */
function causes(table, marks) {
  const { departures, ending, seats } = table;
  const stopped = ending && ending.seat !== null && (seats.length > 1 || ending.reason === "time") ? [ending] : [];
  return [...departures, ...stopped].map(({ reason, seat }) => {
    const name = called(table, marks, seat);
    const [other, you] = {
      resigned: [t("{name} resigned.", { name }), t("You resigned.")],
      time: [t("{name} ran out of time.", { name }), t("You ran out of time.")],
      forfeit: [t("{name} forfeited.", { name })],
      aborted: [t("{name} called the game off.", { name }), t("You called the game off.")],
    }[reason];
    return isYou(table, seat) ? you : other;
  });
}

/** For the play page. The sums of a count are shown apart. */
export function statusText(game, state) {
  const marks = game.seats.map(({ name }) => name);
  const why = causes(state, marks);
  if (!state.over) {
    const going = why.length > 0 && t("A stand-in plays on.");
    return joined(why, going, state.position.over ? t("All have passed.") : state.position.status);
  }
  const remark = !state.count && state.final_remark;
  if (state.ending?.reason === "agreed") return joined(t("Game over: a draw by agreement."), why);
  return joined(t("Game over."), state.decided && outcome(state, marks), why, remark);
}

/** For the history, which has a tag of its own for a win of yours. */
export function resultText(entry) {
  const { scores, winners, decided, seat_names: names, seats, mine } = entry;
  const marks = names ?? seats.map((_, seat) => seat + 1);
  const why = causes(entry, marks);
  if (decided) return joined(!(mine.length === 1 && String(winners) === String(mine)) && outcome(entry, marks), why);
  if (!scores) return joined(why);
  const points = (seat) => ({ name: called(entry, marks, seat), points: number(scores[seat], 1) });
  if (seats.length === 1) return joined(t("Score {points}", points(0)), why);
  const scorers = seats.map((_, seat) => seat).filter((seat) => entry.has_winners || !seat);
  return joined(scorers.map((seat) => t("Score of {name}: {points}.", points(seat))), why);
}

/** Who has just passed, and what the visitor should know before passing. */
export function passingText(game, state) {
  const { position, mine, over } = state;
  if (over || position.over) return "";
  const marks = game.seats.map(({ name }) => name);
  const others = state.passed.filter((seat) => !(mine.length === 1 && mine[0] === seat));
  const own = mine.includes(position.turn);
  return joined(
    others.map((seat) => t("{name} passed.", { name: called(state, marks, seat) })),
    own && position.moves.every(({ move }) => move === "pass") && t("You have no move, and must pass."),
    own && state.pass_ends && t("If you pass, the game ends."),
  );
}
