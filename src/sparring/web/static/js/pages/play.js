// A game at a table. The server's events are the only truth here, so every tab shows the same.

import { deliver, follow, get, post } from "../api.js";
import { announce, anySignal, div, h, put, say, sentence, toast } from "../dom.js";
import { t } from "../i18n.js";
import { Actions, helpAllowed } from "../parts/actions.js";
import { tryAgain } from "../parts/again.js";
import { compilingNotice } from "../parts/compiling.js";
import { button, iconButton, toggle } from "../parts/controls.js";
import { Counting } from "../parts/counting.js";
import { MoveList, stepper } from "../parts/movelist.js";
import { ownSeats, Players } from "../parts/players.js";
import { RealBoard } from "../parts/realboard.js";
import { passingText, statusText } from "../parts/results.js";
import { keptReview, Review } from "../parts/review.js";
import { lineText, moveName, Stage, valueText } from "../parts/stage.js";
import { recall, remember, THIS_TAB } from "../prefs.js";
import { showError } from "../router.js";
import { describeGame, settingsText } from "../server.js";

const BACKLOG = 5; // With more pictures waiting than this, the board jumps to the last.
const MOVES_TOLD = 4;

/** When this changes, whatever was said under the board no longer applies. */
const situation = ({ over, waiting, mine, departures, offer, count }) =>
  JSON.stringify([over, waiting, mine, departures, offer, count]);

class Play {
  constructor(game, state, signal) {
    this.game = game;
    this.signal = signal;
    this.path = `/tables/${state.id}`;
    this.moves = [];
    this.waiting = [];
    this.viewed = null;
    this.reviewed = null;
    this.marks = new Map();
    this.thinks = recall("thoughts", false);
    const play = (move) => deliver(`${this.path}/moves`, { move, ply: this.state.plies }, signal);
    this.stage = new Stage(game, signal, play);
    this.players = new Players(game, signal);
    this.list = new MoveList(game, (ply) => this.look(ply));
    this.actions = new Actions(game, this);
    this.counting = new Counting(game, this.stage, this.path);
    this.status = h("p", { class: "status" });
    this.past = div("row centred");
    this.thoughts = h("ol", { class: "thoughts", "aria-label": t("The best moves") });
    this.thoughtsToggle = toggle(t("Show what the computer thinks"), this.thinks, (on) => {
      remember("thoughts", this.thinks = on);
      this.think();
    });
    this.below = div("below");
    this.cameraButton = button(t("Play on a real board"), () => this.useCamera(!this.watching), { icon: "camera" });
    this.element = this.build();
    if (state.mine.length && state.mine.every((seat) => game.seats[seat].top)) this.flip();
    this.update(state);
    follow(this.path, signal, (news) => this.update(news), showError);
  }

  build() {
    const { game, signal, stage } = this;
    const flips = game.board && !game.board.gravity && !["pile", "tiles"].includes(game.board.style);
    const variant = h("small", {}, settingsText(game.game));
    return div(
      "play",
      div("main", stage.element, this.past),
      div(
        "panel card",
        h("h1", {}, game.title, " ", variant),
        this.players.element,
        this.status,
        this.counting.element,
        compilingNotice(signal, () => this.state.thinking || this.asking),
        this.actions.alerts,
        this.actions.element,
        this.cameraButton,
        this.list.element,
        stepper(signal, (way) => this.step(way), flips && iconButton("flip", t("Flip the board"), () => this.flip())),
        this.thoughtsToggle,
        this.thoughts,
        stage.typing(),
        h("details", {}, h("summary", {}, t("Rules")), game.rules.map((text) => h("p", {}, text))),
      ),
      this.below,
    );
  }

  /** The board on the page then shows the game as it is understood, with a mark wherever the camera disagrees. */
  useCamera(on) {
    this.watching?.abort();
    this.watching = on ? new AbortController() : null;
    this.element.querySelector(".real-board")?.remove();
    this.element.classList.toggle("filmed", on);
    this.cameraButton.lastChild.textContent = on ? t("Turn the camera off") : t("Play on a real board");
    history.replaceState(null, "", location.pathname + (on ? "?camera" : ""));
    const mark = (seen, awaited = false) => {
      const sides = this.game.board.looks.map(({ figure, shape }) => (figure ? 1 + shape : 0));
      const kinds = this.stage.frame.cells.map((kind) => sides[kind]);
      const wrong = kinds.flatMap((kind, cell) => (seen && seen[cell] !== kind ? [cell] : []));
      const { board } = this.stage;
      if (String(wrong) !== String(board.advice.wrong ?? []) || awaited !== Boolean(board.advice.awaited)) {
        board.advise({ wrong, awaited });
      }
    };
    if (on) {
      this.element.prepend(
        new RealBoard(this.game, this.path, anySignal([this.signal, this.watching.signal]), mark).element,
      );
    } else mark(null);
  }

  flip() {
    this.stage.board.flip(this.flipped = !this.flipped);
  }

  update(state) {
    const before = this.state;
    const known = state.moves.filter((move, at) => this.moves[state.first + at]?.move === move.move).length;
    const fresh = before ? state.moves.slice(known) : [];
    const moved = !before || before.plies !== state.plies || before.position.text !== state.position.text;
    this.state = state;
    this.moves = [...this.moves.slice(0, state.first), ...state.moves];
    this.list.set(this.moves);
    this.players.set(state);
    this.actions.set(state);
    this.cameraButton.hidden = !this.game.camera || !state.mine.length || (state.over && !this.watching);
    this.thoughtsToggle.hidden = !helpAllowed(state);
    const changed = before && situation(before) !== situation(state);
    if (before && (moved || statusText(this.game, before) !== statusText(this.game, state))) this.tell(fresh);
    if (moved && (state.mine.length || this.viewed > state.plies)) this.viewed = null;
    if (this.viewed !== null) return this.list.draw(this.viewed, this.marks);
    if (moved) {
      const between = fresh.length > 1 ? state.between.slice(1 - fresh.length) : [];
      const smooth = fresh.length > 0 && between.length === fresh.length - 1 &&
        this.shown === state.plies - fresh.length;
      this.queue([...between, state.position].map((frame) => [frame, smooth]));
    } else if (changed && !this.playing) {
      this.stage.tell(null);
      this.stage.hint(null);
      this.settle();
    }
  }

  tell(fresh) {
    const { game, state } = this;
    const told = state.mine.length || state.pace < 3 ? fresh.slice(-MOVES_TOLD) : [];
    const words = told.map(({ seat, move, note }) =>
      [game.seats[seat]?.name, moveName(game, move), note].filter(Boolean).join(" ")
    );
    if (told.length || state.over || !fresh.length) {
      announce([...words, statusText(game, state)].join(". "));
    }
  }

  async queue(frames) {
    this.shown = this.state.plies;
    this.waiting.push(...frames);
    this.counting.set(null);
    this.list.draw(this.state.plies, this.marks);
    if (this.playing) return;
    this.playing = true;
    while (this.waiting.length) {
      if (this.waiting.length > BACKLOG) this.waiting = [[this.waiting.at(-1)[0], false]];
      await this.stage.show(...this.waiting.shift());
    }
    this.playing = false;
    if (this.viewed === null) this.settle();
  }

  /** The board shows the game as it stands. */
  settle() {
    const { state, stage } = this;
    const own = !state.over && ownSeats(state).includes(state.position.turn);
    say(this.status, statusText(this.game, state));
    this.status.classList.toggle("over", state.over);
    put(this.past);
    stage.allow(own);
    this.counting.set(state);
    const note = this.moves.filter(({ seat }) => seat >= 0).at(-1)?.note;
    if (!stage.note.textContent) stage.tell([note && sentence(note), passingText(this.game, state)].join(" ").trim());
    if (own && stage.sliding && this.moves.every(({ seat }) => seat !== state.position.turn)) {
      stage.tell(t("Slide with the arrow keys, or swipe."));
    }
    if (own && !stage.sliding && this.game.board?.style === "tiles") {
      const tile = state.position.moves[0].move.match(/^\d+/)?.[0];
      stage.tell(
        tile
          ? t("Pick an empty cell for the new {tile}.", { tile })
          : t("Pick an empty cell. Chance decides which tile lands there."),
      );
    }
    this.reviewed?.point(state.plies);
    this.think();
  }

  step(way) {
    const ply = this.wanted ?? this.viewed ?? this.state.plies;
    const { list } = this;
    const first = list.moves.findIndex(({ seat }) => seat >= 0);
    const target =
      { first: 0, previous: list.settled(ply - 1, -1), next: list.settled(ply + 1, 1), last: this.state.plies }[way];
    return this.look(Math.max(target, this.game.board ? first : 0, 0));
  }

  async look(ply, verdict) {
    const { game, state, stage } = this;
    this.wanted = ply = Math.min(ply, state.plies);
    const frame = ply === state.plies
      ? state.position
      : await get(`${this.path}/positions/${ply}`).catch((error) => toast(error.message));
    if (this.wanted !== ply || !frame) return;
    const forwards = this.shown === ply - 1;
    this.wanted = null;
    this.viewed = ply === this.state.plies ? null : ply;
    this.shown = ply;
    this.waiting = [];
    this.list.draw(ply, this.marks);
    this.counting.set(null);
    stage.releaseKeys();
    await stage.show(frame, forwards);
    if (stage.frame !== frame) return;
    if (this.viewed === null) return this.settle();
    stage.allow(false);
    say(this.status, frame.status);
    put(
      this.past,
      helpAllowed(state) && button(t("Try this position again"), () => tryAgain(game, state, ply)),
      button(t("To the end"), () => this.step("last"), { icon: "last" }),
    );
    this.reviewed?.point(ply);
    if (verdict) {
      stage.hint(verdict.better[0], verdict.move);
      stage.tell(
        t("{move} was played. Better was {better}.", {
          move: moveName(game, verdict.move),
          better: lineText(game, verdict.better.slice(0, 5)),
        }),
      );
      stage.element.scrollIntoView({ block: "nearest", behavior: "smooth" });
    }
    this.think();
  }

  /** One question at a time. If the board has changed by its answer, the next is asked. */
  async think() {
    const { stage, game, state } = this;
    const { frame } = stage;
    put(this.thoughts);
    if (!this.thinks) return stage.values.size && stage.evaluate(null);
    if (this.asking || !helpAllowed(state) || !(frame.turn >= 0)) return;
    this.asking = true;
    const found = await get(`${this.path}/thoughts?ply=${this.viewed ?? state.plies}`, this.signal).catch(() => null);
    this.asking = false;
    if (this.signal.aborted || this.playing || !this.thinks) return;
    if (stage.frame !== frame) return this.think();
    if (found?.position !== frame.text) return;
    stage.evaluate(found.moves);
    const entry = ({ line, value, outcome }) =>
      h("li", {}, h("strong", {}, outcome ?? valueText(game, value)), " ", lineText(game, line.slice(0, 5)));
    put(this.thoughts, found.moves.slice(0, 3).map(entry));
  }

  async review() {
    const { game, state } = this;
    const fresh = !this.reviewed;
    this.reviewed ??= new Review(game, {
      kept: keptReview(state.id),
      plies: state.plies,
      rounds: this.list.rows.length,
      mine: state.mine,
      scores: state.position.over && state.scores,
      page: (first) => get(`${this.path}/review?first=${first}`, this.signal),
      number: (ply) => `${this.list.numbers[ply]}.`,
      look: (ply, verdict) => this.look(this.list.settled(ply, 1), verdict),
      retry: (ply) => tryAgain(game, state, ply),
    });
    put(this.below, this.reviewed.element).scrollIntoView({ block: "nearest", behavior: "smooth" });
    if (!fresh) return;
    await this.reviewed.run((progress) => {
      remember(`review.${state.id}`, progress, THIS_TAB);
      this.marks = new Map(progress.verdicts.map(({ ply, mark }) => [ply, mark]));
      this.list.draw(this.viewed ?? state.plies, this.marks);
    });
  }
}

export default async function play({ id, query, signal }) {
  const invitation = query.get("invitation");
  const state =
    await (invitation ? post(`/tables/${id}/join`, { invitation, name: recall("name", "") }) : get(`/tables/${id}`));
  if (invitation) history.replaceState(null, "", location.pathname);
  if (state.joined === false) {
    toast(t("You have a seat in this game already. This link is for another player."), "good");
  }
  const page = new Play(await describeGame(state.game), state, signal);
  if (query.has("camera") && !page.cameraButton.hidden) page.useCamera(true);
  if (state.over && keptReview(id)) page.review();
  return page.element;
}
