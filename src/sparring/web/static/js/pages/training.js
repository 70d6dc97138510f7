// Starts training runs, and lists them with the matches and the saved agents.

import { API, follow, get, post, remove } from "../api.js";
import { guarded, h, put, refresh, say } from "../dom.js";
import { compact, t, tn, when } from "../i18n.js";
import { button, card, confirmed, field, icon, iconButton, select, table } from "../parts/controls.js";
import { agentOptions, deleteJob, learnerName, meet, pit, stateTag } from "../parts/jobs.js";
import { settingsFields } from "../parts/settings.js";
import { go } from "../router.js";
import { allGames, describeGame, status, titleOf } from "../server.js";

function settingsOf(text) {
  const pairs = text.replace(/\s*=\s*/g, "=").split(/[\s,;]+(?=[\w-]+=)/).map((pair) => pair.trim()).filter(Boolean);
  if (pairs.some((pair) => !/^[\w-]+=./.test(pair))) {
    throw new Error(t("Write each setting as name=value, such as alpha=0.1."));
  }
  return Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/, 2)));
}

async function newRun() {
  const games = await allGames();
  const [settingsBox, choices, problem] = [
    h("div"),
    h("div", { class: "fields" }),
    h("p", { class: "problem", role: "alert" }),
  ];
  const lengths = [
    [10, t("10 seconds")],
    ...[1, 5, 20, 60].map((count) => [60 * count, tn("{count} minute", "{count} minutes", count)]),
  ];
  const [length, own] = [
    select(lengths, 60),
    h("input", { placeholder: "alpha=0.1", autocapitalize: "off", spellcheck: "false" }),
  ];
  const start = h("button", { class: "primary large" }, t("Start training"));
  let game, settings, learner, against;

  async function take(found) {
    const { learners } = await get(`/games/${encodeURIComponent(found.game)}/learners`);
    learner = select(learners.map((name) => [name, learnerName(name)]), game?.name === found.name && learner.chosen());
    against = select([[null, t("Itself")], ...agentOptions(found)]);
    game = found;
    put(
      choices,
      field(t("Learner"), learner),
      found.seats.length > 1 && field(t("Against"), against),
      field(t("For"), length),
    );
  }

  async function choose(name) {
    const found = await describeGame(name);
    put(settingsBox, settings = settingsFields(found, take));
    await take(found);
  }

  const onsubmit = guarded(async () => {
    settings.check();
    const request = {
      game: game.game,
      learner: learner.chosen(),
      seconds: length.chosen(),
      settings: settingsOf(own.value),
    };
    say(problem, null);
    say(start, t("Starting…"));
    await go(`/train/${(await post("/trainings", { ...request, against: [against.chosen()].filter(Boolean) })).id}`);
  }, (text) => (say(problem, text), say(start, t("Start training"))));
  await choose("connect-four");
  return h(
    "form",
    { class: "card stack", onsubmit },
    h("h2", {}, t("Teach a new opponent")),
    field(t("Game"), select(games.map((one) => [one.name, one.title]), "connect-four", choose)),
    settingsBox,
    choices,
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

function jobList(signal) {
  const box = h("div");
  follow("/jobs", signal, ({ jobs }) => {
    refresh(
      box,
      jobs.map((job) => [job.id, job.state]),
      () =>
        jobs.length
          ? table(
            t("Runs and matches"),
            [t("Game"), t("Kind"), t("State"), t("Games"), t("When"), ...(status.teacher ? [""] : [])],
            jobs.map((job) => [
              h("a", { href: `/train/${job.id}` }, titleOf(job.game)),
              job.kind === "match" ? t("A match") : learnerName(job.learner),
              stateTag(job),
              h("span", { class: "played" }),
              when(job.began),
              ...(status.teacher ? [iconButton("remove", t("Delete"), () => deleteJob(job))] : []),
            ]),
          )
          : h("p", { class: "muted" }, t("None yet.")),
    );
    box.querySelectorAll(".played").forEach((cell, at) => say(cell, compact(jobs[at].games)));
  });
  return card(t("Runs and matches"), box);
}

async function savedAgents() {
  const box = h("div");
  async function draw() {
    const { agents } = await get("/agents");
    const rows = agents.map(({ name, game, learner, games }) => {
      const path = `/agents/${encodeURIComponent(name)}`;
      const erase = async () =>
        (await confirmed(t("Delete {name} for good?", { name }), t("Delete"))) && remove(path).then(draw);
      return [
        name,
        titleOf(game),
        learnerName(learner),
        compact(games),
        h(
          "div",
          { class: "row tight" },
          button(t("Play"), () => meet(game, `saved:${name}`)),
          status.teacher && button(t("A match"), () => pit(game, `saved:${name}`)),
          h("a", {
            class: "button quiet",
            href: `${API}${path}/file`,
            download: true,
            "aria-label": t("Download"),
            title: t("Download"),
          }, icon("download")),
          status.teacher && iconButton("remove", t("Delete"), erase),
        ),
      ];
    });
    put(
      box,
      rows.length
        ? table(t("Saved agents"), [t("Name"), t("Game"), t("Learner"), t("Games"), ""], rows)
        : h("p", { class: "muted" }, t("None yet.")),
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
    h("div", { class: "columns sidebar" }, first, h("div", { class: "stack loose" }, jobList(signal), saved)),
  );
}
