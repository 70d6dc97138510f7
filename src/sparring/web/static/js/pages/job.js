// A training run with its live curve, or a match with its score.

import { API, follow, get, post } from "../api.js";
import { guarded, h, put, refresh, say, toast } from "../dom.js";
import { compact, duration, number, percent, t } from "../i18n.js";
import { Chart } from "../parts/chart.js";
import { button, card, dialog, field, icon, table } from "../parts/controls.js";
import { deleteJob, learnerName, meet, pit, stateTag } from "../parts/jobs.js";
import { valueText } from "../parts/stage.js";
import { go, showError } from "../router.js";
import { agentName, describeGame, status, titleOf } from "../server.js";

const figures = (pairs) => pairs.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));

function seriesOf(curve) {
  const examiners = Object.keys(curve.at(-1)?.exams ?? {});
  if (!examiners.length) {
    return [{
      name: t("Average score of the last games"),
      points: curve.map((point) => [point.games, point.average_score]),
    }];
  }
  const names = { random: t("Against a random player"), perfect: t("Against perfect play") };
  return examiners.map((name) => ({
    name: names[name] ?? t("Against a tree search"),
    points: curve.filter((point) => point.exams[name]).map((point) => [point.games, point.exams[name].score]),
  }));
}

function saveAs(job) {
  return dialog(t("Save the agent"), (close) => {
    const name = h("input", { required: true, maxlength: 40, value: `${job.game.split(":")[0]}-${job.learner}` });
    const problem = h("p", { class: "problem", role: "alert" });
    const onsubmit = guarded(async () => {
      close(await post(`/jobs/${job.id}/save`, { name: name.value }));
      toast(t("Saved. It is now among the opponents for this game."), "good");
    }, (text) => say(problem, text));
    return h(
      "form",
      { class: "stack", onsubmit },
      field(t("Name"), name),
      problem,
      h("div", { class: "row end" }, button(t("Cancel"), () => close()), h("button", { class: "primary" }, t("Save"))),
    );
  });
}

function runControls(job, game) {
  const [agent, path, running] = [`run:${job.id}`, `/jobs/${job.id}`, job.state === "running"];
  return [
    status.teacher &&
    (running
      ? button(t("Pause"), () => post(`${path}/pause`), { icon: "pause" })
      : button(job.state === "done" ? t("Train more") : t("Resume"), () => post(`${path}/resume`), { icon: "play" })),
    job.moves > 0 && [
      button(game.seats.length > 1 ? t("Play it") : t("Watch it"), () => meet(job.game, agent), { class: "primary" }),
      status.teacher && [button(t("A match"), () => pit(job.game, agent)), button(t("Save"), () => saveAs(job))],
      h("a", { class: "button", href: `${API}${path}/file`, download: true }, icon("download"), t("Download")),
    ],
  ];
}

function scoreTable(job, game) {
  const counts = (
    result,
  ) => (game.has_winners ? [result.wins, result.draws, result.losses].map((count) => number(count)) : []);
  return table(
    t("Result"),
    [t("Agent"), ...(game.has_winners ? [t("Wins"), t("Draws"), t("Losses")] : []), t("Score"), t("95% interval")],
    job.results.map((result, at) => [
      agentName(job.agents[at], game.runs),
      ...counts(result),
      h("strong", {}, valueText(game, result.score)),
      result.interval.map((end) => valueText(game, end)).join(" – "),
    ]),
  );
}

export default async function jobPage({ id, signal }) {
  const first = await get(`/jobs/${id}`);
  const game = await describeGame(first.game);
  const isRun = first.kind === "training";
  const [tag, facts, controls, scores] = [
    h("span"),
    h("dl", { class: "figures" }),
    h("div", { class: "row" }),
    h("div"),
  ];
  const [notice, problem] = [h("p", { class: "notice", role: "status" }), h("p", { class: "problem", role: "alert" })];
  const bar = h("progress", { max: 1, "aria-label": t("Progress") });
  const shares = game.has_winners && game.shares_point;
  const chart = new Chart({
    label: t("The learning curve"),
    xLabel: t("Games played"),
    height: 340,
    yText: shares ? percent : compact,
    yRange: shares ? [0, 1] : null,
  });

  function draw(job) {
    const running = job.state === "running";
    refresh(tag, job.state, () => stateTag(job));
    say(notice, job.notice ?? (running && !job.moves && !job.games ? t("Getting ready…") : null));
    say(problem, job.error);
    bar.value = isRun ? job.spent / job.seconds : job.games / job.total;
    refresh(controls, [job.state, job.moves > 0], () => [
      isRun ? runControls(job, game) : status.teacher && running && button(t("Stop"), () => post(`/jobs/${id}/pause`)),
      status.teacher &&
      button(t("Delete"), async () => (await deleteJob(job)) && go("/train"), { icon: "remove", class: "quiet" }),
    ]);
    if (!isRun) {
      put(facts, figures([[t("Games"), `${number(job.games)} / ${number(job.total)}`]]));
      return refresh(scores, job.results, () => job.results && scoreTable(job, game));
    }
    put(
      facts,
      figures([
        [t("Games"), number(job.games)],
        [t("Time"), `${duration(job.spent)} / ${duration(job.seconds + 0.5)}`],
        [t("Moves a second"), compact(job.moves / (job.spent || 1))],
      ]),
    );
    chart.update(seriesOf(job.curve), { xMax: job.games });
  }

  draw(first);
  follow(`/jobs/${id}`, signal, draw, showError);
  return h(
    "div",
    { class: "narrow wide stack loose" },
    h(
      "div",
      { class: "heading" },
      h("h1", {}, `${titleOf(first.game)}: ${isRun ? learnerName(first.learner) : t("A match")}`),
      tag,
    ),
    h("div", { class: "card stack" }, facts, bar, notice, problem, controls),
    isRun
      ? card(
        t("The learning curve"),
        chart.element,
        game.has_winners &&
          h(
            "p",
            { class: "muted" },
            t("From time to time it sits an exam against fixed opponents, without looking ahead. A draw counts as a shared win."),
          ),
      )
      : card(t("Result"), scores),
  );
}
