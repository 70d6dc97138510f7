// Endings by material, against perfect defence.

import { get, post, withQuery } from "../api.js";
import { chosenGame, clubPage, playOut } from "../club/frame.js";
import { announce, div, guarded, h, say } from "../dom.js";
import { t } from "../i18n.js";
import { compilingNotice } from "../parts/compiling.js";
import { button, field, select } from "../parts/controls.js";
import { moveName, Stage } from "../parts/stage.js";
import { recall, remember } from "../prefs.js";

const REPLY_PAUSE = 300;

export default async function endings({ query, signal }) {
  const { game, menu } = await chosenGame(query, (one) => one.endings);
  const { materials } = await get(withQuery("/endings", { game: game.game }), signal);
  const stage = new Stage(game, signal, play);
  const [standing, said] = [h("p", { class: "status" }), h("p", { class: "verdict", role: "status" })];
  let [drill, now, asking, turn] = [null, null, false, 0];

  function tell(text, kind = "") {
    say(said, text);
    said.className = `verdict ${kind}`;
  }

  function stand(answer) {
    now = answer.standing;
    say(standing, now?.text ?? stage.frame.status);
    stage.allow(Boolean(now));
    announce(standing.textContent);
  }

  async function restart() {
    turn++;
    tell(null);
    stage.board.flip(game.seats[drill.frames[0].turn].top);
    await stage.show(drill.frames[0]);
    stand(drill);
  }

  async function deal() {
    const mine = ++turn;
    remember("material", material.chosen());
    say(standing, t("Looking for a position…"));
    asking = true;
    try {
      const found = await post(
        "/endings",
        { game: game.game, material: material.chosen(), goal: goal.chosen() },
        signal,
      );
      if (mine !== turn) return;
      drill = found;
      await restart();
    } catch (error) {
      say(standing, now?.text);
      tell(error.message, "bad");
    } finally {
      asking = false;
    }
  }

  async function play(move) {
    const [mine, { frame }] = [++turn, stage];
    const answer = await post("/endings/moves", { game: game.game, position: frame.text, move }, signal);
    if (mine !== turn) return;
    const reply = answer.frames[1] && t("The reply is {move}.", { move: moveName(game, answer.frames[1].move) });
    const words = [reply, answer.said, answer.thrown && t("Try again.")].filter(Boolean).join(" ");
    tell(words, answer.thrown ? "bad" : answer.standing ? "" : "good");
    await (answer.thrown ? stage.show(frame) : playOut(stage, answer.frames, REPLY_PAUSE, () => mine === turn));
    if (mine === turn) stand(answer);
  }

  const material = select(materials.map((one) => [one.material, one.name]), recall("material", "3K v 1K"), deal);
  const goal = select([[null, t("A win, if there is one")], ["draw", t("A draw to hold")]], null, deal);
  await stage.show(await post("/positions", { game: game.game }));
  guarded(deal)();
  const panel = div(
    "panel card",
    standing,
    said,
    div(
      "actions",
      button(t("Hint"), () => now && stage.hint(now.best), { icon: "hint" }),
      button(t("Start again"), () => drill && restart(), { icon: "undo" }),
      button(t("Another position"), deal, { class: "primary" }),
    ),
    stage.typing(),
    compilingNotice(signal, () => asking),
    div("heading", h("h1", {}, t("Endings")), menu),
    field(t("Your pieces, and the other side's"), material),
    field(t("Goal"), goal),
  );
  return clubPage("/endings", div("play coached", div("main", stage.element), panel));
}
