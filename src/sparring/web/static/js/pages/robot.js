// The robot that `sparring table --robot` runs: what it does and says, and a simulated one's controls.

import { follow, get, post } from "../api.js";
import { column, div, h, problemLine, refresh, say, stack } from "../dom.js";
import { t } from "../i18n.js";
import { NaoView } from "../robots/nao.js";
import { TowerView } from "../robots/tower.js";
import { button } from "../parts/controls.js";
import { Speech } from "../parts/speech.js";
import { show, showError } from "../router.js";
import { describeGame, status } from "../server.js";

function whatNext(stage) {
  if (stage === "closed") {
    return h("p", { class: "notice" }, t("The robot has been put away. This page goes on when it is started again."));
  }
  return stage === "between games" && status.teacher &&
    button(t("Next game"), () => post("/robot/touch", { control: "next" }), { class: "primary" });
}

export default async function robotPage({ signal }) {
  const first = await get("/robot");
  const game = await describeGame(first.game);
  const [speech, problem] = [new Speech(), problemLine()];
  const touch = first.simulated && status.teacher && ((control) => post("/robot/touch", { control }));
  const next = h("div", { role: "status" });
  const words = stack(problem, speech.lines, next, first.simulated && speech.toggle, speech.note);
  const view = first.kind === "nao"
    ? new NaoView(game, words, touch, signal)
    : new TowerView(game, words, touch, (await get("/robot/boxes")).boxes, first);
  let heard = 0;

  function update(state) {
    if (state.began !== first.began) return show(); // It has been started again, perhaps as another robot.
    next.dataset.stage = state.stage;
    refresh(next, state.stage, () => whatNext(state.stage));
    for (const line of state.said.filter(({ serial }) => serial > heard)) {
      speech.add(line, state.simulated && state !== first, line.language);
      heard = line.serial;
    }
    say(problem, state.trouble);
    view.set(state);
  }

  update(first);
  follow("/robot", signal, update, showError);
  return column(
    div(
      "heading",
      h("h1", {}, first.kind === "nao" ? "NAO" : t("The LEGO tower")),
      first.simulated && h("span", { class: "tag" }, t("Simulated")),
    ),
    view.element,
  );
}
