// The teacher's view: the link for the class, and every pupil's curve.

import { follow, remove } from "../api.js";
import { column, div, h, muted, refresh, say } from "../dom.js";
import { number, percent, t } from "../i18n.js";
import { swatch } from "../parts/chart.js";
import { card, confirmed, dataTable, field, iconButton, linkBox, qrCode, select } from "../parts/controls.js";
import { lessonGames, status, titleOf } from "../server.js";
import { curveChart, ruleNames } from "./lesson.js";

function teachersOf({ person, partner }) {
  return [person && t("The pupil"), { random: t("A random player"), boxes: t("A second set of boxes") }[partner]]
    .filter(Boolean).join(", ");
}

function invitation() {
  if (!status.class_link) {
    return [
      h("p", {}, t("Only this computer can reach Sparring now. To let a class in, start it like this:")),
      h("code", {}, "sparring serve --host 0.0.0.0"),
    ];
  }
  return [
    h("p", {}, t("Pupils on the same network scan this, or open the link.")),
    qrCode(status.class_link),
    linkBox(status.class_link),
  ];
}

function pupilRow(pupil) {
  const erase = async () =>
    (await confirmed(t("Delete the boxes of {name} for good?", pupil), t("Delete"))) && remove(`/lessons/${pupil.id}`);
  return [
    div("row tight", swatch(pupil.style), h("a", { href: `/lesson/${pupil.id}` }, pupil.name)),
    titleOf(pupil.game),
    ruleNames()[pupil.rule],
    teachersOf(pupil),
    "",
    "",
    status.teacher && iconButton("remove", t("Delete"), erase),
  ];
}

export default function classPage({ signal }) {
  const [chart, list] = [curveChart(340), h("div")];
  const headings = [t("Name"), t("Game"), t("Rule"), t("Teacher"), t("Games"), t("Latest score"), ""];
  const filter = select([[null, t("All games")], ...lessonGames().map((game) => [game.name, game.title])], null, plot);
  const hint = muted(t("Pick a name or a curve to make it stand out."));
  let pupils = [];

  function plot() {
    const shown = pupils.filter(({ game, curve }) => curve.length && [null, game].includes(filter.chosen()));
    hint.hidden = shown.length < 2;
    chart.update(shown.map(({ id, name, style, curve }) => ({ id, name, style, points: curve })));
  }

  follow("/lessons", signal, ({ lessons }) => {
    pupils = lessons.filter((one) => one.pupils)
      .map((one, at) => ({ ...one, style: at, name: one.name || t("Pupil {number}", { number: at + 1 }) }));
    plot();
    refresh(
      list,
      pupils.map((one) => [one.id, one.name, one.game, one.rule, one.person, one.partner]),
      () =>
        pupils.length
          ? dataTable(t("Pupils"), headings, pupils.map(pupilRow))
          : muted(t("Pupils appear here when they open the matchbox lesson.")),
    );
    list.querySelectorAll("tbody tr").forEach(({ cells }, at) => {
      say(cells[4], number(pupils[at].counts.total.games));
      say(cells[5], pupils[at].curve.length ? percent(pupils[at].curve.at(-1)[1]) : "–");
    });
  });
  plot();
  return h(
    "div",
    {},
    h("h1", {}, t("Class")),
    div(
      "columns sidebar",
      h("section", { class: "card stack" }, h("h2", {}, t("Joining")), invitation()),
      column(card(t("Everyone's matchboxes"), field(t("Game"), filter), chart.element, hint), card(t("Pupils"), list)),
    ),
  );
}
