// The teacher's list of pupils.

import { get, post, withQuery } from "../api.js";
import { clubPage } from "../club/frame.js";
import { div, h, muted, noticeLine, put, row, say } from "../dom.js";
import { number, t, tn, when } from "../i18n.js";
import { button, card, dataTable, downloadLink, field, formDialog, printLink, select } from "../parts/controls.js";
import { status, titleOf } from "../server.js";

function addClass() {
  const [names, group] = [h("textarea", { rows: 8, required: true }), h("input", { maxlength: 60 })];
  const fields = [
    field(t("Class"), group, t("Leave it empty if the list has a column of classes.")),
    field(t("Names"), names, t("One on each line, as you have them in a document or a spreadsheet.")),
  ];
  return formDialog(
    t("Add a class"),
    t("Add"),
    fields,
    () => post("/pupils", { names: names.value, class: group.value }),
  );
}

function classCard(group, pupils) {
  const cells = ({ id, name, games: [most], mistakes, commonest }) => [
    h("a", { href: `/pupils/${id}` }, name),
    most ? titleOf(most.game) : "–",
    number(most?.games ?? 0),
    most?.game_rating ?? "–",
    most?.puzzle_rating ?? "–",
    mistakes ? `${number(mistakes)}: ${commonest}` : "–",
  ];
  const headings = [
    t("Name"),
    t("Game"),
    t("Games"),
    t("Game rating"),
    t("Puzzle rating"),
    t("Mistakes, and the commonest"),
  ];
  const query = (path) => (group ? withQuery(path, { group }) : `${path}?group=`);
  return card(
    group || t("Pupils"),
    dataTable(group || t("Pupils"), headings, pupils.map(cells)),
    row(printLink(query("/pupils/cards"), t("Cards with codes")), downloadLink(query("/pupils/csv"), "CSV")),
  );
}

function browsersCard(browsers, pupils, changed) {
  const give = (browser) => async () => {
    const options = pupils.map((one) => [one.id, [one.name, one.class].filter(Boolean).join(", ")]);
    const likely = pupils.find((one) =>
      browser.names.some((name) => one.name.toLowerCase().includes(name.toLowerCase()))
    );
    const pupil = select(options, likely?.id);
    const submit = () => post(`/pupils/${pupil.chosen()}/records`, { browser: browser.id });
    if (await formDialog(t("Give these records to a pupil"), t("Give"), field(t("Pupil"), pupil), submit)) {
      await changed();
    }
  };
  const cells = (one) => [
    one.names.join(", ") || "–",
    ...[one.games, one.boxes, one.puzzles].map((count) => number(count)),
    one.touched ? when(one.touched) : "–",
    button(t("Give…"), give(one)),
  ];
  const title = t("Browsers in which nobody was signed in");
  return card(
    title,
    dataTable(title, [t("Name"), t("Games"), t("Matchboxes"), t("Puzzles"), t("When"), ""], browsers.map(cells)),
  );
}

export default async function pupilsPage() {
  const [notice, body] = [noticeLine(), div("stack loose")];

  async function draw() {
    const [{ pupils, unreviewed }, { browsers }] = await Promise.all([get("/pupils"), get("/browsers")]);
    put(
      body,
      !pupils.length && muted(t("Add a class, and print a card with a code for each pupil.")),
      unreviewed > 0 &&
        muted(tn("{count} game is waiting for its review.", "{count} games are waiting for their review.", unreviewed)),
      [...new Set(pupils.map((one) => one.class))].map((group) =>
        classCard(group, pupils.filter((one) => one.class === group))
      ),
      pupils.length > 0 && browsers.length > 0 && browsersCard(browsers, pupils, draw),
      pupils.length > 0 && !status.class_link &&
        muted(
          t("Only this computer can reach Sparring now. To let a class in, start it like this:"),
          " ",
          h("code", {}, "sparring serve --host 0.0.0.0"),
        ),
    );
  }

  async function add() {
    const found = await addClass();
    if (!found) return;
    const { added, known, skipped } = found;
    const lines = [
      tn("{count} pupil added.", "{count} pupils added.", added.length),
      known.length > 0 && t("There already: {names}.", { names: known.join(", ") }),
      skipped.length > 0 && t("Taken for a heading: {lines}.", { lines: skipped.join("; ") }),
    ];
    say(notice, lines.filter(Boolean).join(" "));
    await draw();
  }

  await draw();
  return clubPage(
    "/pupils",
    div("heading", h("h1", {}, t("Pupils")), button(t("Add a class…"), add, { class: "primary" })),
    notice,
    body,
  );
}
