// Starts training runs, and lists them with the matches and the saved agents.

import { follow, get, post, remove } from "../api.js";
import { column, div, guarded, h, muted, problemLine, put, refresh, say } from "../dom.js";
import { compact, t, tn, when } from "../i18n.js";
import { button, card, confirmed, dataTable, downloadLink, field, iconButton, select } from "../parts/controls.js";
import { exportButton } from "../parts/export.js";
import { agentOptions, deleteJob, jobName, learnerName, playAgainst, startMatch, stateTag } from "../parts/jobs.js";
import { opponentsText, pairsText } from "../parts/runfacts.js";
import { settingsFields } from "../parts/settings.js";
import { go } from "../router.js";
import { agentName, allGames, describeGame, status, titleOf } from "../server.js";

function settingsOf(text) {
  const pairs = text.replace(/\s*=\s*/g, "=").split(/[\s,;]+(?=[\w-]+=)/).map((pair) => pair.trim()).filter(Boolean);
  if (pairs.some((pair) => !/^[\w-]+=./.test(pair))) {
    throw new Error(t("Write each setting as name=value, such as alpha=0.1."));
  }
  return Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/, 2)));
}

async function newRun() {
  const games = await allGames();
  const [settingsBox, choices, problem] = [h("div"), div("fields"), problemLine()];
  const lengths = [
    [10, t("10 seconds")],
    ...[1, 5, 20, 60].map((count) => [60 * count, tn("{count} minute", "{count} minutes", count)]),
  ];
  const [length, own] = [
    select(lengths, 60),
    h("input", { placeholder: "alpha=0.1", autocapitalize: "off", spellcheck: "false" }),
  ];
  const name = h("input", { maxlength: 40, placeholder: t("Optional") });
  const start = h("button", { class: "primary large" }, t("Start training"));
  const unfit = problemLine();
  const wished = { learner: null, against: null }; // These outlast a change of the game or its settings.
  let game, settings, learner;
  let runs = {};

  const opponent = () => (game.seats.length > 1 ? wished.against : null);
  const fits = () => !opponent() || agentOptions(game).some(([agent]) => agent === opponent());

  function checkOpponent() {
    const named = !fits() && { name: agentName(opponent(), runs) };
    say(unfit, named ? t("{name} cannot play this game with these settings. Choose another opponent.", named) : null);
  }

  async function take(found) {
    game = found;
    runs = { ...runs, ...found.runs };
    const { learners } = await get(`/games/${encodeURIComponent(found.game)}/learners`);
    if (game !== found) return;
    const kept = fits() ? [] : [[opponent(), agentName(opponent(), runs)]];
    const opponents = [[null, t("Itself")], ...agentOptions(game), ...kept];
    refresh(choices, [learners, game.seats.length > 1 && opponents], () => {
      const options = [[null, t("The strongest for this game")], ...learners.map((one) => [one, learnerName(one)])];
      learner = select(options, wished.learner, (one) => (wished.learner = one));
      const against = select(opponents, wished.against, (one) => ((wished.against = one), checkOpponent()));
      return [
        field(t("Learner"), learner),
        game.seats.length > 1 && field(t("Against"), against),
        field(t("For"), length),
      ];
    });
    checkOpponent();
  }

  async function open(text) {
    const found = await describeGame(text);
    put(settingsBox, settings = settingsFields(found, take));
    await take(found);
  }

  const usual = games.find((one) => one.built_in).name;
  let opened = open(usual);
  const choose = (text) => (opened = opened.then(() => open(text)).catch((error) => say(problem, error.message)));
  const onsubmit = guarded(async () => {
    await opened;
    if (!(await settings.accepted()) || !fits()) return;
    const request = {
      game: game.game,
      name: name.value,
      learner: learner.chosen(),
      against: opponent() ? [opponent()] : [],
      seconds: length.chosen(),
      settings: settingsOf(own.value),
    };
    say(problem, null);
    say(start, t("Starting…"));
    await go(`/train/${(await post("/trainings", request)).id}`);
  }, (text) => (say(problem, text), say(start, t("Start training"))));
  await opened;
  return h(
    "form",
    { class: "card stack", onsubmit, oninput: () => say(problem, null) },
    h("h2", {}, t("Teach a new opponent")),
    field(t("Game"), select(games.map((one) => [one.name, one.title]), usual, choose)),
    settingsBox,
    choices,
    unfit,
    field(t("The run's name"), name),
    h(
      "details",
      {},
      h("summary", {}, t("The learner's settings")),
      field(t("As name=value, with spaces between"), own),
    ),
    problem,
    start,
  );
}

const twoLines = (first, second) => div("who", first, second && h("small", {}, second));

function jobRow(job) {
  const isRun = job.kind === "training";
  return [
    twoLines(h("a", { href: `/train/${job.id}` }, jobName(job)), when(job.began)),
    titleOf(job.game),
    isRun ? twoLines(learnerName(job.learner), pairsText(job.settings)) : t("A match"),
    isRun ? opponentsText(job) : "–",
    stateTag(job),
    h("span", { class: "played" }),
    ...(status.teacher ? [iconButton("remove", t("Delete"), () => deleteJob(job))] : []),
  ];
}

function jobList(signal) {
  const box = h("div");
  const headings = [t("Name"), t("Game"), t("Kind"), t("Against"), t("State"), t("Games")];
  follow("/jobs", signal, ({ jobs }) => {
    refresh(
      box,
      jobs.map((job) => [job.id, job.state, job.name, job.learner, job.runs]),
      () =>
        jobs.length
          ? dataTable(t("Runs and matches"), status.teacher ? [...headings, ""] : headings, jobs.map(jobRow))
          : muted(t("None yet.")),
    );
    box.querySelectorAll(".played").forEach((cell, at) => say(cell, compact(jobs[at].games)));
  });
  return card(t("Runs and matches"), box);
}

async function savedAgents() {
  const box = h("div");
  async function draw() {
    const { agents } = await get("/agents");
    const rows = agents.map(({ name, game, learner, games, robots }) => {
      const path = `/agents/${encodeURIComponent(name)}`;
      const erase = async () =>
        (await confirmed(t("Delete {name} for good?", { name }), t("Delete"))) && remove(path).then(draw);
      return [
        name,
        titleOf(game),
        learnerName(learner),
        compact(games),
        div(
          "row tight",
          button(t("Play"), () => playAgainst(game, `saved:${name}`)),
          status.teacher && button(t("A match"), () => startMatch(game, `saved:${name}`)),
          exportButton(path, robots),
          downloadLink(`${path}/file`, "", {
            class: "button quiet",
            "aria-label": t("Download"),
            title: t("Download"),
          }),
          status.teacher && iconButton("remove", t("Delete"), erase),
        ),
      ];
    });
    put(
      box,
      rows.length
        ? dataTable(t("Saved agents"), [t("Name"), t("Game"), t("Learner"), t("Games"), ""], rows)
        : muted(t("None yet.")),
    );
  }
  await draw();
  return card(t("Saved agents"), box);
}

export default async function training({ signal }) {
  const form = status.teacher ? newRun() : card(
    t("Teach a new opponent"),
    h("p", {}, t("Only the teacher starts training. You can watch any run, and play its agent.")),
  );
  const [first, saved] = await Promise.all([form, savedAgents()]);
  return h(
    "div",
    {},
    h("h1", {}, t("Training")),
    div("columns sidebar", first, column(jobList(signal), saved)),
  );
}
