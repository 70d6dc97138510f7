// The first page: every game, one click from playing.

import { post } from "../api.js";
import { thumbnail } from "../board/picture.js";
import { div, guarded, h, muted, row, say } from "../dom.js";
import { t } from "../i18n.js";
import { compilingNotice } from "../parts/compiling.js";
import { button, icon, segment } from "../parts/controls.js";
import { recall, remember } from "../prefs.js";
import { go } from "../router.js";
import { agentName, allGames, levelNames, status } from "../server.js";

export const chosenLevel = () => recall("level", "level-2");

export const preview = (game) =>
  game.board
    ? thumbnail(game.board, game.sample.cells).element
    : h("span", { class: "no-board", "aria-hidden": "true" }, game.title[0]);

export async function openTable(request) {
  const names = request.seats.map((_, seat) => (seat === request.seats.indexOf("human") ? recall("name", "") : ""));
  await go(`/play/${(await post("/tables", { names, ...request })).id}`);
}

function levelPicker() {
  const name = h("span", { class: "level-name" }, agentName(chosenLevel()));
  const choice = (agent, text) => {
    const choose = () => (remember("level", agent), say(name, agentName(agent)));
    return segment("level", agentName(agent), agent === chosenLevel(), choose, text);
  };
  return h(
    "fieldset",
    { class: "levels" },
    h("legend", {}, t("Your opponent"), " ", name),
    div("segments", levelNames().map((_, at) => choice(`level-${at + 1}`, at + 1)), choice("adaptive", t("Adaptive"))),
  );
}

function gameCard(game) {
  const level = () => (chosenLevel() === "adaptive" && !game.adapts ? "level-4" : chosenLevel());
  const start = () => openTable({ game: game.game, seats: game.seats.map((_, seat) => (seat ? level() : "human")) });
  return h(
    "li",
    { class: "card game", "data-game": game.name },
    h("div", { class: "picture", onclick: guarded(start) }, preview(game)),
    h("h2", {}, game.title),
    muted(game.about),
    row(
      button(t("Play"), start, { class: "primary", "aria-label": t("Play {game}", { game: game.title }) }),
      h(
        "a",
        {
          class: "button quiet",
          href: `/new/${game.name}`,
          "aria-label": t("Rules and settings of {game}", { game: game.title }),
        },
        icon("settings"),
        t("Rules and settings"),
      ),
    ),
  );
}

export default async function gallery({ signal }) {
  const opened = performance.now();
  return h(
    "div",
    {},
    div("heading", h("h1", {}, t("Choose a game")), levelPicker()),
    h("ul", { class: "gallery" }, (await allGames()).map(gameCard)),
    div("floating", compilingNotice(signal, () => status.warming_up || performance.now() - opened < 4000, true)),
  );
}
