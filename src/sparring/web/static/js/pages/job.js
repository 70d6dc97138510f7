// A training run with its live curve, or a match with its score.

import { follow, get, patch, post } from "../api.js";
import { div, h, muted, noticeLine, problemLine, put, refresh, row, say, toast } from "../dom.js";
import { compact, duration, number, percent, t } from "../i18n.js";
import { Chart } from "../parts/chart.js";
import { button, card, dataTable, downloadLink, field, formDialog } from "../parts/controls.js";
import { deleteJob, jobName, playAgainst, startMatch, stateTag } from "../parts/jobs.js";
import { definitions, examTable, intervalText, runSettings, seriesOf } from "../parts/runfacts.js";
import { valueText } from "../parts/stage.js";
import { leaveFor, showError } from "../router.js";
import { agentName, describeGame, status, titleOf } from "../server.js";

/** The dialog stays open for as long as `use` refuses the name. */
function askName(title, value, use) {
  const name = h("input", { required: true, maxlength: 40, value });
  return formDialog(title, t("Save"), field(t("Name"), name), () => use(name.value));
}

async function saveAs(job) {
  const suggested = `${job.game.split(":")[0]}-${job.learner}`;
  if (await askName(t("Save the agent"), suggested, (name) => post(`/jobs/${job.id}/save`, { name }))) {
    toast(t("Saved. It is now among the opponents for this game."), "good");
  }
}

function runControls(job, game) {
  const [agent, path, running] = [`run:${job.id}`, `/jobs/${job.id}`, job.state === "running"];
  const rename = () => askName(t("Rename the run"), jobName(job), (name) => patch(path, { name }));
  return [
    status.teacher &&
    (running
      ? button(t("Pause"), () => post(`${path}/pause`), { icon: "pause" })
      : button(job.state === "done" ? t("Train more") : t("Resume"), () => post(`${path}/resume`), { icon: "play" })),
    job.moves > 0 && [
      button(game.seats.length > 1 ? t("Play it") : t("Watch it"), () => playAgainst(job.game, agent), {
        class: "primary",
      }),
      status.teacher && [button(t("A match"), () => startMatch(job.game, agent)), button(t("Save"), () => saveAs(job))],
      downloadLink(`${path}/file`, t("Download")),
    ],
    status.teacher && button(t("Rename"), rename, { class: "quiet" }),
  ];
}

function scoreTable(job, game) {
  const counts = ({ wins, draws, losses }) => (game.has_winners ? [wins, draws, losses] : []);
  return dataTable(
    t("Result"),
    [t("Agent"), ...(game.has_winners ? [t("Wins"), t("Draws"), t("Losses")] : []), t("Score"), t("95% interval")],
    job.results.map((result, at) => [
      agentName(job.agents[at], job.runs),
      ...counts(result).map((count) => number(count)),
      h("strong", {}, valueText(game, result.score)),
      intervalText(game, result.interval),
    ]),
  );
}

/** Each of these gives its `element`, the `figures` of a job, and a way to `draw` one. */
function matchView(game) {
  const scores = h("div");
  return {
    element: card(t("Result"), scores),
    figures: (job) => [[t("Games"), `${number(job.games)} / ${number(job.total)}`]],
    draw: (job) => refresh(scores, [job.results, job.runs], () => job.results && scoreTable(job, game)),
  };
}

function runView(game) {
  const [exams, settings] = [h("div"), h("dl", { class: "facts" })];
  const shares = game.has_winners && game.shares_point;
  const chart = new Chart({
    label: t("The learning curve"),
    xLabel: t("Games played"),
    height: 340,
    yText: shares ? percent : compact,
    yRange: shares ? [0, 1] : null,
  });
  const explanation = game.has_winners &&
    muted(
      t("From time to time it sits an exam against fixed opponents, without looking ahead. A draw counts as a shared win."),
      " ",
      t("The bands are 95% intervals."),
    );
  return {
    element: [card(t("Settings"), settings), card(t("The learning curve"), chart.element, exams, explanation)],
    figures: (job) => [
      [t("Games"), number(job.games)],
      [t("Time"), `${duration(job.spent)} / ${duration(job.seconds + 0.5)}`],
      [t("Moves a second"), compact(job.moves / (job.spent || 1))],
    ],
    draw(job) {
      const latest = job.curve.at(-1)?.exams ?? {};
      refresh(settings, [job.learner, job.runs, job.all_settings], () => runSettings(job, game));
      refresh(exams, latest, () => examTable(latest, game));
      chart.update(seriesOf(job), { xMax: job.games });
    },
  };
}

const deleted = () => leaveFor("/train", t("The run or match has been deleted."));
const refused = (error) => (error.status === 404 ? deleted() : showError(error));

export default async function jobPage({ id, signal }) {
  const first = await get(`/jobs/${id}`).catch((error) => signal.aborted || refused(error));
  if (signal.aborted) return null;
  const game = await describeGame(first.game);
  const isRun = first.kind === "training";
  const view = isRun ? runView(game) : matchView(game);
  const [title, tag, figures, controls] = [h("h1"), h("span"), h("dl", { class: "figures" }), row()];
  const [notice, adoption, problem] = [noticeLine(), noticeLine(), problemLine()];
  const bar = h("progress", { max: 1, "aria-label": t("Progress") });

  function draw(job) {
    const running = job.state === "running";
    const erase = async () => (await deleteJob(job)) && !signal.aborted && deleted();
    say(title, isRun ? jobName(job) : `${titleOf(job.game)}: ${t("A match")}`);
    refresh(tag, job.state, () => stateTag(job));
    say(notice, job.notice ?? (running && !job.moves && !job.games ? t("Getting ready…") : null));
    say(adoption, running ? null : job.adoption);
    say(problem, job.error);
    bar.value = isRun ? job.spent / job.seconds : job.games / job.total;
    refresh(controls, [job.state, job.moves > 0, job.name], () => [
      isRun ? runControls(job, game) : status.teacher && running && button(t("Stop"), () => post(`/jobs/${id}/pause`)),
      status.teacher && button(t("Delete"), erase, { icon: "remove", class: "quiet" }),
    ]);
    put(figures, definitions(view.figures(job)));
    view.draw(job);
  }

  draw(first);
  follow(`/jobs/${id}`, signal, draw, (error) => signal.aborted || refused(error));
  return div(
    "narrow wide stack loose",
    div("heading", title, tag),
    div("card stack", figures, bar, notice, adoption, problem, controls),
    view.element,
  );
}
