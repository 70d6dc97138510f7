// Past and unfinished games.

import { get, remove } from "../api.js";
import { div, h, put } from "../dom.js";
import { number, t, when } from "../i18n.js";
import { button, confirmed, dataTable, iconButton } from "../parts/controls.js";
import { sitterName } from "../parts/players.js";
import { resultText } from "../parts/results.js";
import { status, titleOf } from "../server.js";

/** How the game went for the visitor, where that was in one seat. */
function ownTag({ mine, winners, decided, departures }) {
  const tag = (kind, text) => h("span", { class: `tag ${kind}` }, text);
  if (mine.length !== 1) return null;
  if (departures.some(({ seat }) => seat === mine[0])) return tag("bad", t("You lost"));
  if (!decided || winners?.length === 0) return null;
  if (!winners?.includes(mine[0])) return tag("bad", t("You lost"));
  return tag("good", winners.length > 1 ? t("You shared the win") : t("You won"));
}

function result(entry) {
  return [ownTag(entry) ?? (!entry.over && h("span", { class: "tag" }, t("Unfinished"))), " ", resultText(entry)];
}

export default async function historyPage() {
  const body = div("card");
  let entries = [];

  async function load() {
    const page = await get(`/tables?skip=${entries.length}`);
    entries = [...entries, ...page.tables];
    draw(page.more);
  }

  function draw(more) {
    const erase = (entry) => async () => {
      if (!(await confirmed(t("Delete this game for good?"), t("Delete")))) return;
      await remove(`/tables/${entry.id}`);
      entries = entries.filter((one) => one !== entry);
      draw(more);
    };
    const rows = entries.map((entry) => [
      entry.available ? h("a", { href: `/play/${entry.id}` }, titleOf(entry.game)) : entry.game,
      entry.seats.map((_, seat) => sitterName(entry, seat)).join(" – "),
      result(entry),
      number(entry.plies),
      [when(entry.touched), entry.place !== "browser" && h("small", {}, " ", t("in the terminal"))],
      ...(status.teacher ? [iconButton("remove", t("Delete"), erase(entry))] : []),
    ]);
    const headings = [t("Game"), t("Players"), t("Result"), t("Plies"), t("When"), ...(status.teacher ? [""] : [])];
    put(
      body,
      rows.length
        ? dataTable(t("Games"), headings, rows)
        : h("p", {}, t("No games yet."), " ", h("a", { href: "/" }, t("Choose a game"))),
      more && button(t("Show more"), load),
    );
  }

  await load();
  return div("narrow wide", h("h1", {}, t("History")), body);
}
