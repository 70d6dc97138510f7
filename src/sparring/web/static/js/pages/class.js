// The teacher's view: the link for the class, and every pupil's curve.

import { follow, remove } from "../api.js";
import { h, refresh, say } from "../dom.js";
import { number, percent, t } from "../i18n.js";
import { card, confirmed, field, iconButton, linkBox, qrCode, select, table } from "../parts/controls.js";
import { status, titleOf } from "../server.js";
import { curveChart, GAMES, ruleNames } from "./lesson.js";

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

export default function classPage({ signal }) {
  const [chart, list] = [curveChart(340), h("div")];
  const nameOf = (lesson, at) => lesson.name || t("Pupil {number}", { number: at + 1 });
  const erase = (lesson) => async () =>
    (await confirmed(t("Delete these boxes for good?"), t("Delete"))) && remove(`/lessons/${lesson.id}`);
  const headings = [t("Name"), t("Game"), t("Rule"), t("Teacher"), t("Games"), t("Latest score"), ""];
  let latest = [];
  const filter = select([[null, t("All games")], ...GAMES.map((game) => [game, titleOf(game)])], null, () => plot());
  const plot = () =>
    chart.update(
      latest.flatMap((
        lesson,
        at,
      ) => ([null, lesson.game].includes(filter.chosen()) ? [{ name: nameOf(lesson, at), points: lesson.curve }] : [])),
    );
  follow("/lessons", signal, ({ lessons }) => {
    latest = lessons;
    plot();
    refresh(
      list,
      lessons.map((one) => [one.id, one.name, one.game, one.rule, one.person, one.partner]),
      () =>
        lessons.length
          ? table(
            t("Pupils"),
            headings,
            lessons.map((lesson, at) => [
              h("a", { href: `/lesson/${lesson.id}` }, nameOf(lesson, at)),
              titleOf(lesson.game),
              ruleNames()[lesson.rule],
              teachersOf(lesson),
              "",
              "",
              status.teacher && iconButton("remove", t("Delete"), erase(lesson)),
            ]),
          )
          : h("p", { class: "muted" }, t("Pupils appear here when they open the matchbox lesson.")),
    );
    list.querySelectorAll("tbody tr").forEach(({ cells }, at) => {
      say(cells[4], number(lessons[at].counts.total.games));
      say(cells[5], lessons[at].curve.length ? percent(lessons[at].curve.at(-1)[1]) : "–");
    });
  });
  return h(
    "div",
    {},
    h("h1", {}, t("Class")),
    h(
      "div",
      { class: "columns sidebar" },
      h("section", { class: "card stack" }, h("h2", {}, t("Joining")), invitation()),
      h(
        "div",
        { class: "stack loose" },
        card(t("Everyone's matchboxes"), field(t("Game"), filter), chart.element),
        card(t("Pupils"), list),
      ),
    ),
  );
}
