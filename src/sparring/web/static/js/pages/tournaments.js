// The club's tournaments, and the form for a new one.

import { get, post } from "../api.js";
import { clubPage, gameOptions } from "../club/frame.js";
import { div, h, muted, put } from "../dom.js";
import { number, t } from "../i18n.js";
import { button, card, dataTable, field, formDialog, select, toggle } from "../parts/controls.js";
import { recall } from "../prefs.js";
import { go } from "../router.js";
import { status, titleOf } from "../server.js";

export const systemNames = () => ({ "round-robin": t("Round robin"), swiss: t("Swiss") });

async function newTournament() {
  const [{ pupils }, games] = await Promise.all([get("/pupils"), gameOptions()]);
  const [name, names] = [h("input", { maxlength: 60, required: true }), h("textarea", { rows: 3 })];
  const [game, system] = [select(games, recall("club")), select(Object.entries(systemNames()), null)];
  const [rounds, minutes] = [80, 240].map((max) => h("input", { type: "number", min: 1, max }));
  const [chosen, boxes] = [new Set(), div("entrants")];
  const list = (group) => {
    const members = pupils.filter((one) => one.class === group);
    members.forEach(({ id }) => chosen.add(id));
    const box = ({ id, name }) => toggle(name, true, (on) => (on ? chosen.add(id) : chosen.delete(id)));
    put(boxes, pupils.filter(({ id }) => chosen.has(id)).map(box));
  };
  const groups = [...new Set(pupils.map((one) => one.class))].map((group) =>
    button(`+ ${group || t("Pupils")}`, () => list(group))
  );
  const fields = [
    field(t("Name of the tournament"), name),
    div("fields", field(t("Game"), game), field(t("System"), system)),
    div("fields", field(t("Rounds, if not the usual"), rounds), field(t("Minutes each, in the app"), minutes)),
    div("row", groups),
    boxes,
    field(t("Other players, one on each line"), names),
  ];
  const numberIn = (input) => (input.value ? Number(input.value) : null);
  const made = await formDialog(t("New tournament"), t("Start"), fields, () =>
    post("/tournaments", {
      name: name.value,
      game: game.chosen(),
      system: system.chosen(),
      rounds: numberIn(rounds),
      minutes: numberIn(minutes),
      pupils: [...chosen],
      names: names.value,
    }));
  if (made) await go(`/tournaments/${made.id}`);
}

export default async function tournamentsPage() {
  const { tournaments } = await get("/tournaments");
  const cells = (one) => [
    h("a", { href: `/tournaments/${one.id}` }, one.name),
    one.game ? titleOf(one.game) : "–",
    systemNames()[one.system],
    number(one.players),
    one.over ? t("Finished") : t("{round} of {length}", one),
  ];
  const headings = [t("Tournament"), t("Game"), t("System"), t("Players"), t("Round")];
  return clubPage(
    "/tournaments",
    div(
      "heading",
      h("h1", {}, t("Tournaments")),
      status.teacher && button(t("New tournament…"), newTournament, { class: "primary" }),
    ),
    tournaments.length
      ? card(null, dataTable(t("Tournaments"), headings, tournaments.map(cells)))
      : muted(t("There are no tournaments yet.")),
  );
}
