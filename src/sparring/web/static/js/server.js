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

export const choiceName = (choice) =>
  ({
    false: t("No"),
    off: t("None"),
    blind: t("Blind"),
    sighted: t("Sighted"),
    hard: t("1 or 3"),
    classic: t("1 or 2"),
    russian: t("Russian"),
    brazilian: t("Brazilian"),
    pool: t("Pool"),
    english: t("English"),
    poddavki: t("Poddavki"),
  })[choice] ?? String(choice);

/** The settings in a game's text, as people say them. */
export function settingsText(text) {
  const [name, pairs] = text.split(":");
  const settings = games?.find((game) => game.name === name)?.settings;
  return (pairs?.split(",") ?? []).map((pair) => {
    const [key, value] = pair.split("=");
    const label = settings?.[key]?.label ?? key;
    return key === "variant" ? choiceName(value) : value === "true" ? label : `${label}: ${choiceName(value)}`;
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
