// A coach's dialogs for puzzles: a sheet for paper, mining more, and checking a composed problem.

import { get, post, withQuery } from "../api.js";
import { div, guarded, h, muted, problemLine, put, say, sleep, stack } from "../dom.js";
import { t } from "../i18n.js";
import {
  button,
  dataTable,
  dialog,
  downloadLink,
  field,
  formDialog,
  printLink,
  select,
  toggle,
} from "../parts/controls.js";
import { lineText, moveName } from "../parts/stage.js";

export const themeOptions = (
  themes,
) => [[null, t("Any theme")], ...themes.map(({ theme, name, count }) => [theme, `${name} (${count})`])];

const closer = (close) => button(t("Close"), () => close());

export function sheetDialog(game, overview) {
  return dialog(t("A sheet for paper"), (close) => {
    const [links, seed] = [div("row end"), Math.floor(1e9 * Math.random())];
    const layouts = [[6, 6], [12, 6], [12, 12], [24, 12]].map(([count, page]) => [
      { count, per_page: page },
      t("{count}, with {page} on a page", { count, page }),
    ]);
    const levels = [[null, t("Mixed")], [850, t("Easy")], [1200, t("Medium")], [1700, t("Hard")]];
    const [layout, level, theme] = [layouts, levels, themeOptions(overview.themes)].map((options) =>
      select(options, null, draw)
    );
    let own = false;

    function draw() {
      const values = { game: game.game, ...layout.chosen(), rating: level.chosen(), theme: theme.chosen(), own, seed };
      const pdn = game.scoresheets && downloadLink(withQuery("/puzzles/pdn", values), "PDN");
      put(links, closer(close), pdn, printLink(withQuery("/puzzles/sheet", values), t("Open the sheet")));
    }

    draw();
    return stack(
      field(t("Puzzles"), layout),
      div("fields", field(t("Difficulty"), level), field(t("Theme"), theme)),
      overview.own > 0 && toggle(t("Only those that were made here"), own, (on) => ((own = on), draw())),
      muted(t("The answers are on a page of their own.")),
      links,
    );
  });
}

export function miningDialog(game) {
  const sources = [["library", t("The library")], ["played", t("Games played here")], [
    "self-play",
    t("The engine's own games"),
  ]];
  const [source, player] = [select(sources, "self-play"), h("input", { maxlength: 200 })];
  const count = h("input", { type: "number", min: 1, max: 200, value: 12, required: true });
  const fields = [
    div("fields", field(t("From"), source), field(t("How many"), count)),
    field(t("Only this player's games"), player),
  ];
  return formDialog(
    t("Make puzzles"),
    t("Start"),
    fields,
    () =>
      post("/puzzles/mining", {
        game: game.game,
        source: source.chosen(),
        player: player.value,
        count: Number(count.value),
        seconds: 600,
      }),
  );
}

/** Tells how the mining goes until it ends, and gives whether it found anything. */
export async function followMining(notice, state, signal) {
  for (; state.running; state = await get("/puzzles/mining", signal)) {
    say(notice, t("Looking for puzzles: {found} of {count} so far.", state));
    await sleep(1000);
  }
  say(notice, state.error ?? t("New puzzles: {found} of {count}.", state));
  return state.found > 0;
}

export function problemDialog(game, position = "") {
  return dialog(t("Check a composed problem"), (close) => {
    const plain = { spellcheck: "false", autocapitalize: "off" };
    const [start, solution] = [h("input", { value: position, required: true, ...plain }), h("input", plain)];
    const [problem, result] = [problemLine(), h("div", { class: "stack", role: "status" })];
    const onsubmit = guarded(async () => {
      say(problem, null);
      put(result, muted(t("The coach is looking at the problem…")));
      const found = await post("/problems", { game: game.game, position: start.value, solution: solution.value });
      const rows = found.turns.map((
        { move, wins, others },
      ) => [moveName(game, move), wins ? t("Yes") : t("No"), lineText(game, others) || "–"]);
      put(
        result,
        h("p", { class: `verdict ${found.unique ? "good" : "bad"}` }, found.verdict),
        h("p", {}, lineText(game, found.solution, " ")),
        dataTable(t("Solution"), [t("Move"), t("It wins"), t("Other winning moves")], rows),
      );
    }, (text) => (put(result), say(problem, text)));
    return h(
      "form",
      { class: "stack", onsubmit },
      field(t("Position"), start),
      field(t("Solution"), solution, t("Both sides' moves. Leave it empty for the engine's.")),
      problem,
      result,
      div("row end", closer(close), h("button", { class: "primary" }, t("Check"))),
    );
  });
}
