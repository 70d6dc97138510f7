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

export const settingName = (key) =>
  ({
    pile: t("Sticks in the pile"),
    take: t("Most to take"),
    players: t("Players"),
    misere: t("The last stick loses"),
    rows: t("Rows"),
    cols: t("Columns"),
    k: t("In a row"),
    gravity: t("Marks fall down"),
    size: t("Board size"),
    komi: t("Komi"),
    evil: t("The evil"),
    spawn: t("New tiles"),
    variant: t("Variant"),
    huffing: t("Huffing"),
  })[key] ?? key;

export const choiceName = (choice) =>
  ({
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
  return (text.split(":")[1]?.split(",") ?? []).map((pair) => {
    const [key, value] = pair.split("=");
    return key === "variant"
      ? choiceName(value)
      : value === "true"
      ? settingName(key)
      : `${settingName(key)}: ${choiceName(value)}`;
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
    return run ? t("Learner: {learner}, {time}", { learner: run.learner, time: when(run.began) }) : t("Learner");
  }
  return { human: t("Person"), guest: t("Guest"), adaptive: t("Adaptive"), random: t("Random player") }[agent] ?? agent;
}
