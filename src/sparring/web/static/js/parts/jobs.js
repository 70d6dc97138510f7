// What the pages of training runs and matches share.

import { post, remove } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { go } from "../router.js";
import { agentName, describeGame } from "../server.js";
import { confirmed, field, formDialog, select } from "./controls.js";

export function stateTag({ state }) {
  const text = { running: t("Running"), paused: t("Paused"), done: t("Done"), failed: t("Failed") }[state];
  return h("span", { class: `tag ${{ running: "good", failed: "bad" }[state] ?? ""}` }, text);
}

export const learnerName = (learner) =>
  ({
    matchbox: t("Matchboxes"),
    "q-table": t("Q-table"),
    ntuple: t("N-tuple network"),
    mlp: t("Small neural network"),
    dqn: t("Deep Q-network"),
    zero: t("AlphaZero"),
    patterns: t("Pattern tables"),
  })[learner] ?? learner;

export const agentOptions = (game) => ["random", ...game.agents].map((agent) => [agent, agentName(agent, game.runs)]);

/** A run without a name goes by its learner, and a match by its players. */
export const jobName = (job) =>
  job.kind === "match"
    ? job.agents.map((agent) => agentName(agent, job.runs)).join(" – ")
    : job.name || learnerName(job.learner);

export async function deleteJob(job) {
  const sure = job.kind === "match" ? confirmed(t("Delete this match?"), t("Delete")) : confirmed(
    t("Delete “{name}”, and what it has learned?", { name: jobName(job) }),
    t("Delete"),
    t("Unfinished games and runs against it can go on."),
  );
  return (await sure) && remove(`/jobs/${job.id}`);
}

/** A person plays the agent. Where there is one seat, they watch it. */
export async function playAgainst(text, agent) {
  const { seats } = await describeGame(text);
  const order = seats.map((_, seat) => `seat=${encodeURIComponent(seat || seats.length === 1 ? agent : "human")}`);
  await go(`/new/${encodeURIComponent(text)}?${order.join("&")}`);
}

export async function startMatch(text, agent) {
  const game = await describeGame(text);
  const seats = game.seats.map((_, seat) => select(agentOptions(game), seat ? "level-3" : agent));
  const count = h("input", { type: "number", min: 1, max: 10000, value: 100, required: true });
  const fields = [
    seats.map((seat, at) => field(t("Agent {number}", { number: at + 1 }), seat)),
    field(t("Games"), count),
  ];
  const start = () =>
    post("/matches", { game: text, agents: seats.map((seat) => seat.chosen()), games: count.valueAsNumber });
  const job = await formDialog(t("A match"), t("Start the match"), fields, start);
  if (job) await go(`/train/${job.id}`);
}
