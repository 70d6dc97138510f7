// What the server says of itself and of its games.

import { get } from "./api.js";
import { t, when } from "./i18n.js";

export const status = {};
let games;

export async function refreshStatus() {
  return Object.assign(status, await get("/status"));
}

export async function allGames() {
  return (games ??= (await get("/games")).games);
}

export const describeGame = (text) => get(`/games/${encodeURIComponent(text)}`);

/** The games that the matchbox lesson offers. It needs `allGames` to have been called. */
export const lessonGames = () => games.filter((game) => game.lesson_seat !== null);

const choiceName = (setting, choice) =>
  setting?.labels[choice] ?? { false: t("No"), off: t("None") }[choice] ?? String(choice);

/** A setting's choices, for `select`. */
export const choiceOptions = (setting) => setting.choices.map((one) => [one, choiceName(setting, one)]);

/** The settings in a game's text, as people say them. */
export function settingsText(text) {
  const [name, pairs] = text.split(":");
  const settings = games?.find((game) => game.name === name)?.settings;
  return (pairs?.split(",") ?? []).map((pair) => {
    const [key, value] = pair.split("=");
    const [label, choice] = [settings?.[key]?.label ?? key, choiceName(settings?.[key], value)];
    return key === "variant" ? choice : value === "true" ? label : `${label}: ${choice}`;
  }).join(", ");
}

/** A game's title, with any settings that are not the usual ones. It needs `allGames` to have been called. */
export function titleOf(text) {
  const [name, settings] = text.split(":");
  const title = games?.find((game) => game.name === name)?.title ?? name;
  return settings ? `${title} (${settingsText(text)})` : title;
}

export function levelNames() {
  return [t("Beginner"), t("Easy"), t("Casual"), t("Fair"), t("Strong"), t("Expert"), t("Full strength")];
}

export function agentName(agent, runs) {
  const level = agent.match(/^level-(\d)$/)?.[1];
  if (level) return t("Level {level}: {name}", { level, name: levelNames()[level - 1] });
  if (agent.startsWith("saved:")) return agent.slice("saved:".length);
  if (agent.startsWith("run:")) {
    const run = runs?.[agent];
    if (!run) return t("Learner");
    const name = run.name || t("Learner: {learner}, {time}", { learner: run.learner, time: when(run.began) });
    return run.deleted ? t("{name} (deleted)", { name }) : name;
  }
  return { human: t("Person"), guest: t("Guest"), adaptive: t("Adaptive"), random: t("Random player") }[agent] ?? agent;
}
