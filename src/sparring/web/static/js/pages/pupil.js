// One pupil's ratings and mistakes, for the teacher and for the pupil.

import { get, patch, post, remove } from "../api.js";
import { analysisAddress, clubPage } from "../club/frame.js";
import { div, h, muted, put, row, toast } from "../dom.js";
import { language, number, t, tn, when } from "../i18n.js";
import { button, card, confirmed, dataTable, downloadLink, field, formDialog, printLink } from "../parts/controls.js";
import { MARK_CLASSES } from "../parts/movelist.js";
import { lineText, moveName } from "../parts/stage.js";
import { leaveFor } from "../router.js";
import { describeGame, status, titleOf } from "../server.js";

const [MISTAKES_AT_ONCE, GOOD_MOVES] = [30, 3];

function ratingsCard({ games }) {
  const headings = [t("Game"), t("Games"), t("Game rating"), t("Puzzles solved"), t("Puzzle rating"), t("Homework")];
  const cells = (one) => [
    titleOf(one.game),
    number(one.games),
    one.game_rating ?? "–",
    t("{solved} of {tried}", one),
    one.puzzle_rating ?? "–",
    number(one.homework),
  ];
  return card(
    t("Ratings"),
    games.length ? dataTable(t("Ratings"), headings, games.map(cells)) : muted(t("No games yet.")),
  );
}

function themesCard({ themes, weeks }) {
  const day = (week) => new Date(`${week}T12:00`).toLocaleDateString(language, { dateStyle: "medium" });
  const bar = (
    { name, count },
  ) => [name, [h("meter", { value: count / themes[0].count, "aria-hidden": "true" }), number(count)]];
  const cells = (one) => [
    day(one.week),
    number(one.games),
    number(one.mistakes / one.games, 1),
    themes.filter(({ theme }) => one.themes[theme]).map(({ theme, name }) => `${name}: ${one.themes[theme]}`).join(
      ", ",
    ) || "–",
  ];
  return div(
    "columns sidebar",
    card(t("Mistakes by theme"), dataTable(t("Mistakes by theme"), [t("Theme"), t("Mistakes")], themes.map(bar))),
    card(
      t("Mistakes by week"),
      dataTable(t("Mistakes by week"), [t("Week of"), t("Games"), t("Mistakes a game"), t("Themes")], weeks.map(cells)),
    ),
  );
}

function mistakesCard(pupil, games, most, act) {
  const states = { set: t("to do"), solved: t("solved"), missed: t("missed") };
  const cells = (one) => {
    const game = games.get(one.game);
    const played = h("strong", { class: MARK_CLASSES[one.mark] }, moveName(game, one.move) + one.mark);
    const hidden = !status.teacher && one.homework === "set";
    return [
      h("a", { href: `/play/${one.table}` }, when(one.when)),
      game.scoresheets && !hidden ? h("a", { href: analysisAddress(one.game, one.position) }, played) : played,
      pupil.themes.find(({ theme }) => theme === one.theme).name,
      hidden ? "?" : lineText(game, one.good.slice(0, GOOD_MOVES)),
      states[one.homework] ?? (status.teacher ? button(t("Set it"), () => act.set([one.id])) : "–"),
    ];
  };
  const headings = [t("When"), t("Move"), t("Theme"), t("Better"), t("Homework")];
  return card(
    t("Mistakes"),
    status.teacher && row(
      button(t("Set the latest as homework"), () => act.set(null), { class: "primary" }),
      pupil.games.some((one) => one.homework) && printLink(`/pupils/${pupil.id}/homework`, t("Homework")),
    ),
    dataTable(t("Mistakes"), headings, pupil.mistakes.slice(0, most).map(cells)),
    pupil.mistakes.length > most && button(t("Show more"), act.more),
  );
}

function recordsCard(pupil, changed) {
  const path = `/pupils/${pupil.id}`;
  async function rename() {
    const [name, group] = [pupil.name, pupil.class].map((value) => h("input", { value, maxlength: 60 }));
    const submit = () => patch(path, { name: name.value, class: group.value });
    if (await formDialog(t("Name and class"), t("Save"), [field(t("Name"), name), field(t("Class"), group)], submit)) {
      await changed();
    }
  }
  async function newCode() {
    if (!(await confirmed(t("Give {name} a new code?", pupil), t("New code"), t("The old card stops working.")))) {
      return;
    }
    await post(`${path}/code`);
    await changed();
  }
  async function erase() {
    const detail = t("Their games, puzzles, boxes and analyses go too. Games with others stay, without the name.");
    if (!(await confirmed(t("Erase {name} for good?", pupil), t("Erase"), detail))) return;
    await remove(path);
    await leaveFor("/pupils", t("{name} has been erased.", pupil));
  }
  return card(
    t("Records"),
    h("details", {}, h("summary", {}, t("Show the code")), h("p", {}, h("code", {}, pupil.code))),
    row(
      printLink(`${path}/card`, t("Card")),
      button(t("New code"), newCode),
      button(t("Name and class"), rename),
      downloadLink(`${path}/export`, t("Export everything")),
      button(t("Erase"), erase, { icon: "remove" }),
    ),
  );
}

export default async function pupilPage({ id }) {
  const [body, path] = [div("stack loose"), `/pupils/${encodeURIComponent(id)}`];
  let most = MISTAKES_AT_ONCE;
  const act = {
    more: () => ((most *= 2), draw()),
    async set(mistakes) {
      const { added } = await post(`${path}/homework`, { mistakes });
      toast(tn("{count} mistake set as homework.", "{count} mistakes set as homework.", added), "good");
      await draw();
    },
  };

  async function draw() {
    const pupil = await get(path);
    const described = await Promise.all([...new Set(pupil.mistakes.map((one) => one.game))].map(describeGame));
    const games = new Map(described.map((game) => [game.game, game]));
    put(
      body,
      h("h1", {}, pupil.name, pupil.class && h("small", {}, " ", pupil.class)),
      ratingsCard(pupil),
      pupil.mistakes.length
        ? [themesCard(pupil), mistakesCard(pupil, games, most, act)]
        : muted(t("Mistakes appear here once a game has been finished and reviewed.")),
      status.teacher && recordsCard(pupil, draw),
    );
  }

  await draw();
  return clubPage("/pupils", body);
}
