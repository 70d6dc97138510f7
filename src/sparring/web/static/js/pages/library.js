// The library: a search by tags and by the position on the board, and a game to step through.

import { get, post, remove } from "../api.js";
import { Explorer, gameTitle } from "../club/explorer.js";
import { chosenGame, clubPage } from "../club/frame.js";
import { uploadDialog } from "../club/upload.js";
import { anySignal, div, guarded, h, put, row, say } from "../dom.js";
import { t } from "../i18n.js";
import { playFrom } from "../analysis/playing.js";
import { button, confirmed, field, select } from "../parts/controls.js";
import { MoveList, stepper } from "../parts/movelist.js";
import { Review } from "../parts/review.js";
import { Stage } from "../parts/stage.js";
import { status } from "../server.js";

const TYPING_PAUSE = 250;

class LibraryPage {
  constructor(game, menu, signal) {
    this.game = game;
    this.signal = signal;
    this.opening = null;
    this.stage = new Stage(game, signal, (move) => this.play(move));
    this.explorer = new Explorer(signal, { play: (move) => this.play(move), open: (entry) => this.open(entry) });
    this.list = new MoveList(game, guarded((ply) => this.look(ply)));
    this.about = div("stack");
    this.status = h("p", { class: "status" });
    this.review = div("below");
    const upload = async () => (await uploadDialog(game), this.search());
    const panel = div(
      "panel card",
      div("heading", h("h1", {}, t("Library")), menu),
      this.status,
      this.about,
      this.list.element,
      stepper(
        signal,
        (way) => this.look({ first: 0, previous: this.ply - 1, next: this.ply + 1, last: this.line.length }[way]),
      ),
      this.explorer.moves,
    );
    const games = h(
      "section",
      { class: "below card stack" },
      div("heading", h("h2", {}, t("Games")), status.teacher && button(t("Add games…"), upload)),
      this.filters(),
      this.explorer.games,
    );
    this.element = div("play analysis coached", div("main", this.stage.element), panel, games, this.review);
  }

  filters() {
    let timer;
    const oninput = () => (clearTimeout(timer), timer = setTimeout(() => this.search(), TYPING_PAUSE));
    const [player, event, year] = [0, 1, 2].map(() => h("input", { type: "search", maxlength: 200, oninput }));
    const position = h("input", {
      spellcheck: "false",
      autocapitalize: "off",
      onchange: guarded(() => this.begin(position.value.trim() || null)),
    });
    const result = select(
      [[null, t("Any")], ...["1-0", "1/2-1/2", "0-1"].map((one) => [one, one])],
      null,
      () => this.search(),
    );
    const origins = [[null, t("All games")], ["files", t("From files")], ["played", t("Games played here")], [
      "saved",
      t("Saved analyses"),
    ]];
    const origin = select(origins, null, () => this.search());
    this.tags = () => ({
      player: player.value,
      event: event.value,
      year: /\d{4}\s*$/.test(year.value) ? year.value : "",
      result: result.chosen(),
      origin: origin.chosen(),
    });
    const fields = [[t("Player"), player], [t("Event"), event], [t("Year"), year], [t("Result"), result], [
      t("Which games"),
      origin,
    ], [t("Position"), position]];
    return div("fields", fields.map(([label, control]) => field(label, control)));
  }

  /** At the opening, games that were set up elsewhere are found too. */
  search() {
    const { text } = this.stage.frame;
    return this.explorer.show(this.game, { ...this.tags(), position: text === this.opening ? null : text });
  }

  async begin(position) {
    const start = await post("/positions", { game: this.game.game, position });
    this.opening ??= start.text;
    this.follow(this.game.game, start, []);
    await this.look(0);
  }

  /** `line` has each move's `seat`, and the `position` after it. */
  follow(rules, start, line) {
    this.rules = rules;
    this.start = start;
    this.line = line;
    this.reviewing?.abort();
    put(this.about);
    put(this.review);
    this.list.set(line);
  }

  async look(ply, verdict) {
    if (ply < 0 || ply > this.line.length) return;
    const [step, forwards] = [this.line[ply - 1], ply === this.ply + 1];
    this.ply = ply;
    this.list.draw(ply);
    const position = this.line[ply - 2]?.position ?? this.start.text;
    const frame = step ? await post("/positions", { game: this.rules, position, move: step.move }) : this.start;
    if (ply !== this.ply) return;
    await this.stage.show(frame, forwards);
    if (ply !== this.ply) return;
    this.stage.allow(true);
    say(this.status, frame.status);
    if (verdict) this.stage.hint(verdict.better[0], verdict.move);
    void this.search();
  }

  /** A move that is not the game's leaves the game. */
  async play(text) {
    const { frame } = this.stage;
    const { move, text: position } = await post("/positions", { game: this.rules, position: frame.text, move: text });
    if (this.line[this.ply]?.move !== move) {
      this.follow(this.rules, this.start, [...this.line.slice(0, this.ply), { seat: frame.turn, move, position }]);
    }
    await this.look(this.ply + 1);
  }

  async open({ id }) {
    const [found, { cells, turn }] = [await get(`/library/${id}`), this.stage.frame];
    const reached = this.stage.frame.text.split(" ")[0];
    const ply = found.start.turn === turn && String(found.start.cells) === String(cells)
      ? 0
      : 1 + found.moves.findIndex(({ position }) => position.split(" ")[0] === reached);
    this.follow(found.game, found.start, found.moves);
    const erase = async () => {
      if (!(await confirmed(t("Delete this game for good?"), t("Delete")))) return;
      await remove(`/library/${found.id}`);
      await this.begin(null);
    };
    put(
      this.about,
      h("strong", {}, gameTitle(found)),
      row(
        this.game.scoresheets && h("a", { class: "button", href: `/analysis?library=${found.id}` }, t("Analyse")),
        found.moves.length > 0 && button(t("Review"), () => void this.judge()),
        found.origin === "saved" && button(t("Delete"), erase, { icon: "remove" }),
      ),
    );
    await this.look(ply);
    scrollTo(0, 0);
  }

  async judge() {
    this.reviewing?.abort();
    const signal = anySignal([this.signal, (this.reviewing = new AbortController()).signal]);
    const line = { game: this.rules, position: this.start.text, moves: this.line.map(({ move }) => move) };
    const review = new Review(this.game, {
      plies: line.moves.length,
      rounds: line.moves.length / 2,
      page: (first) => post("/review", { ...line, first }, signal),
      number: (ply) => `${this.list.numbers[ply]}.`,
      look: (ply, verdict) => (scrollTo(0, 0), this.look(ply, verdict)),
      retry: (ply, seat) => playFrom(this.game, this.line[ply - 1]?.position ?? this.start.text, seat),
    });
    put(this.review, review.element).scrollIntoView({ block: "nearest" });
    await review.run(() => {});
  }
}

export default async function library({ query, signal }) {
  const { game, menu } = await chosenGame(query);
  const page = new LibraryPage(game, menu, signal);
  await page.begin(null);
  return clubPage("/library", page.element);
}
