// What a training run was asked to do, and how it scores. No score is shown without its count of games.

import { h } from "../dom.js";
import { number, t, tn, when } from "../i18n.js";
import { agentName, titleOf } from "../server.js";
import { dataTable } from "./controls.js";
import { learnerName } from "./jobs.js";
import { valueText } from "./stage.js";

export const definitions = (pairs) =>
  pairs.filter(Boolean).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));

export const pairsText = (settings) => Object.entries(settings).map((pair) => pair.join("=")).join(" ");

export const opponentsText = ({ against, runs }) =>
  against.map((agent) => agentName(agent, runs)).join(", ") || t("Itself");

export const intervalText = (game, ends) => ends.map((end) => valueText(game, end)).join(" – ");

export function runSettings(run, game) {
  return definitions([
    [t("Game"), titleOf(run.game)],
    [t("Learner"), learnerName(run.learner)],
    game.seats.length > 1 && [t("Against"), opponentsText(run)],
    [t("Started"), when(run.began)],
    [t("The learner's settings"), pairsText(run.settings) || t("The usual ones")],
    run.all_settings && [t("In full"), pairsText(run.all_settings)],
  ]);
}

const examName = (examiner) =>
  ({ random: t("Against a random player"), perfect: t("Against perfect play") })[examiner] ??
    t("Against a tree search");

/** An exam's points have their interval too. */
export function seriesOf({ curve, games_averaged: count }) {
  const examiners = Object.keys(curve.at(-1)?.exams ?? {});
  if (!examiners.length) {
    const averaged = Math.min(count, curve.at(-1)?.games ?? 0);
    return [{
      name: tn("Average score of the last {count} game", "Average score of the last {count} games", averaged),
      points: curve.map((point) => [point.games, point.average_score]),
    }];
  }
  return examiners.map((name) => ({
    name: examName(name),
    points: curve.filter(({ exams }) => exams[name])
      .map(({ games, exams }) => [games, exams[name].score, exams[name].low, exams[name].high]),
  }));
}

export function examTable(exams, game) {
  const rows = Object.entries(exams).map(([name, { games, score, low, high }]) => [
    examName(name),
    h("strong", {}, valueText(game, score)),
    intervalText(game, [low, high]),
    number(games),
  ]);
  return rows.length > 0 &&
    dataTable(t("The latest exam"), [t("The latest exam"), t("Score"), t("95% interval"), t("Games")], rows);
}
