// One tournament: its pairings, results and table. It looks for news every few seconds.

import { get, post, remove } from "../api.js";
import { clubPage } from "../club/frame.js";
import { div, guarded, h, muted, refresh, row } from "../dom.js";
import { t } from "../i18n.js";
import { button, card, confirmed, dataTable, downloadLink, printLink, select, toggle } from "../parts/controls.js";
import { go, leaveFor } from "../router.js";
import { describeGame, status, titleOf } from "../server.js";
import { systemNames } from "./tournaments.js";

const POLLING = 4000;
const RESULTS = [[null, "…"], ["1-0", "1–0"], ["1/2-1/2", "½–½"], ["0-1", "0–1"], ["+-", "+/−"], ["-+", "−/+"], [
  "--",
  "−/−",
]];

export default async function tournamentPage({ id, signal }) {
  const path = `/tournaments/${encodeURIComponent(id)}`;
  const first = await get(path);
  const seats = first.game ? (await describeGame(first.game)).seats.map(({ name }) => name) : ["1", "2"];
  const [controls, rounds, table, players] = [div("row"), div("stack loose rounds"), h("div"), div("entrants")];
  let changes = 0;
  const change = async (asked) => (changes++, draw(await asked));

  function boardRow(round, { players: [one, other], result, table: played, playable }, at) {
    if (other === undefined) return ["", one, t("bye"), ""];
    const place = { round, board: at + 1 };
    const enter = (chosen) => guarded(() => change(post(`${path}/results`, { ...place, result: chosen })))();
    const menu = select(RESULTS, result, enter);
    menu.setAttribute("aria-label", t("Result of {one} and {other}", { one, other }));
    const play = async () => go(`/play/${(await post(`${path}/tables`, place)).table}`);
    const shown = status.teacher ? menu : !playable && RESULTS.find(([key]) => key === result)[1];
    const open = playable
      ? button(t("Play"), play, { class: "primary" })
      : played && h("a", { href: `/play/${played}` }, t("Show"));
    return [at + 1, one, other, div("row tight", shown, open)];
  }

  function roundCard(boards, at) {
    const title = t("Round {number}", { number: at + 1 });
    return card(
      title,
      dataTable(
        title,
        [t("Board"), ...seats, t("Result")],
        boards.map((board, index) => boardRow(at + 1, board, index)),
      ),
    );
  }

  async function end() {
    if (await confirmed(t("End the tournament with the rounds that have been played?"), t("End it here"))) {
      await change(post(`${path}/end`));
    }
  }

  async function erase() {
    if (!(await confirmed(t("Delete this tournament for good?"), t("Delete")))) return;
    await remove(path);
    await leaveFor("/tournaments", t("The tournament has been deleted."));
  }

  function draw(state) {
    const [headings, ...rows] = state.cross_table;
    const untouched = state.rounds.at(-1)?.every(({ result, table }) => !table && (result?.length ?? 0) < 3);
    const between = state.rounds.length > 0 && !state.over && state.rounds.flat().every(({ result }) => result);
    refresh(controls, [state.rounds.length, state.length, untouched, between], () => [
      status.teacher && state.rounds.length < state.length &&
      button(t("Pair round {number}", { number: state.rounds.length + 1 }), () => change(post(`${path}/rounds`)), {
        class: "primary",
      }),
      status.teacher && untouched && button(t("Take the round back"), () => change(remove(`${path}/rounds`))),
      status.teacher && between && button(t("End it here"), end),
      printLink(`${path}/sheet`, t("Print")),
      status.teacher && [downloadLink(`${path}/csv`, "CSV"), button(t("Delete"), erase, { icon: "remove" })],
    ]);
    refresh(rounds, state.rounds, () => state.rounds.map(roundCard).reverse());
    refresh(table, state.cross_table, () => dataTable(t("Table"), headings, rows, { compact: true }));
    const box = ({ name, withdrawn }, player) =>
      toggle(
        name,
        !withdrawn,
        (on) => guarded(() => change(post(`${path}/withdrawals`, { player, withdrawn: !on })))(),
      );
    refresh(players, state.players, () => state.players.map(box));
  }

  const timer = setInterval(async () => {
    const [before, state] = [changes, await get(path, signal).catch(() => null)];
    if (state && before === changes) draw(state);
  }, POLLING);
  signal.addEventListener("abort", () => clearInterval(timer));
  draw(first);
  const facts = [first.game && titleOf(first.game), systemNames()[first.system], t("Rounds: {length}", first)];
  return clubPage(
    "/tournaments",
    div("heading", h("h1", {}, first.name), controls),
    row(muted(facts.filter(Boolean).join(" · "))),
    div(
      "columns tournament",
      rounds,
      div(
        "stack loose",
        card(t("Table"), table, h("small", {}, t("In brackets is the number of the opponent."))),
        status.teacher && card(t("Who plays in the coming rounds"), players),
      ),
    ),
  );
}
