// The opening explorer: each move's games and score in the library, and the games themselves.

import { get, withQuery } from "../api.js";
import { h, muted, put, stack } from "../dom.js";
import { number, percent, t, tn } from "../i18n.js";
import { button, dataTable } from "../parts/controls.js";
import { moveName } from "../parts/stage.js";

const PAGE = 10;

export const gameTitle = ({ players, result, event, date }) =>
  [players.map((name) => name || "?").join(" – "), result, event, date.replace(/[.?]+$/, "")].filter(Boolean).join(
    ", ",
  );

export class Explorer {
  /** `on` has `play(move)`, and `open(entry)` for a game. */
  constructor(signal, on) {
    this.signal = signal;
    this.on = on;
    this.turn = 0;
    this.moves = stack();
    this.games = stack();
  }

  /** `search` is as the route takes it. */
  async show(game, search, count = PAGE) {
    const turn = ++this.turn;
    const found = await get(withQuery("/library", { game: game.game, ...search, count }), this.signal).catch((error) =>
      error
    );
    if (turn !== this.turn) return;
    if (!found.games) return (put(this.moves), put(this.games, h("p", { class: "problem" }, found.message)));
    const row = ({ move, games, score }) => [
      button(moveName(game, move), () => this.on.play(move), { class: "quiet" }),
      number(games),
      score === null ? "–" : [h("meter", { value: score, "aria-hidden": "true" }), percent(score)],
    ];
    put(
      this.moves,
      found.moves.length > 0 && dataTable(t("Moves"), [t("Move"), t("Games"), t("Score")], found.moves.map(row)),
    );
    this.list(found, () => this.more(game, search, found));
  }

  async more(game, search, found) {
    const { turn } = this;
    const page = await get(
      withQuery("/library", { game: game.game, ...search, skip: found.games.length }),
      this.signal,
    );
    const longer = { count: page.count, games: [...found.games, ...page.games] };
    if (turn === this.turn) this.list(longer, () => this.more(game, search, longer));
  }

  list({ count, games }, more) {
    const tag = (
      { origin, noted },
    ) => ({ played: t("played here"), saved: t("saved") }[origin] ?? (noted && t("with notes")));
    const entry = (one) =>
      h(
        "li",
        {},
        button([gameTitle(one), tag(one) && h("span", { class: "tag" }, tag(one))], () => this.on.open(one), {
          class: "quiet",
        }),
      );
    put(
      this.games,
      muted(tn("{count} game found", "{count} games found", count)),
      count > 0 &&
        h(
          "ul",
          { class: "picker found" },
          games.map(entry),
          games.length < count && h("li", {}, button(t("Show more"), more, { class: "quiet" })),
        ),
    );
  }
}
