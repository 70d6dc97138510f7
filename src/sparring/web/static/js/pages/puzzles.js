// Puzzles that adapt to the solver, with the coach's tools beside them.

import { get, withQuery } from "../api.js";
import { chosenGame, clubPage, gameAddress } from "../club/frame.js";
import { Solver } from "../club/solver.js";
import { followMining, miningDialog, problemDialog, sheetDialog, themeOptions } from "../club/tools.js";
import { div, guarded, h, muted, noticeLine, put } from "../dom.js";
import { t, tn } from "../i18n.js";
import { button, field, select } from "../parts/controls.js";
import { status, titleOf } from "../server.js";

export default async function puzzles({ query, signal }) {
  const { game, menu } = await chosenGame(query);
  const [notice, homework, filter, board] = [noticeLine(), div("row"), h("div"), div("main")];
  const [solving, printing] = [div("unboxed"), div("unboxed")];
  let [overview, theme] = [null, null];
  const solver = new Solver(game, signal, () => theme, guarded(look));

  async function look() {
    overview = await get(withQuery("/puzzles", { game: game.game }), signal);
    const link = (one) =>
      h(
        "a",
        { class: "tag", href: gameAddress("/puzzles", one.game) },
        tn("{game}: {count} for homework", "{game}: {count} for homework", one.count, { game: titleOf(one.game) }),
      );
    put(homework, overview.homework.map(link));
  }

  async function begin() {
    await look();
    const themes = select(
      themeOptions(overview.themes),
      theme,
      (one) => ((theme = one), guarded(() => solver.next())()),
    );
    put(filter, overview.count > 0 && field(t("Theme"), themes));
    put(printing, overview.count > 0 && button(t("Print…"), () => sheetDialog(game, overview), { icon: "print" }));
    if (!overview.count && !overview.homework.some((one) => one.game === game.game)) {
      return put(board, muted(t("There are no puzzles for this game yet. The teacher can make some.")));
    }
    put(board, solver.stage.element);
    put(solving, solver.parts);
    await solver.next();
  }

  const follow = async (state) => state && (await followMining(notice, state, signal)) && begin();
  await begin();
  if (status.teacher) {
    guarded(async () => {
      const state = await get("/puzzles/mining", signal);
      if (state.running) await follow(state);
    })();
  }
  const tools = div(
    "actions",
    printing,
    status.teacher && button(t("Make more…"), async () => follow(await miningDialog(game))),
    button(t("Check a problem…"), () => problemDialog(game)),
  );
  const heading = div("heading", h("h1", {}, t("Puzzles")), menu);
  return clubPage(
    "/puzzles",
    div("play coached", board, div("panel card", solving, homework, heading, filter, notice, tools)),
  );
}
