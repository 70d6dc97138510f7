// A puzzle on the board: right moves are answered, and a wrong one is played out and taken back.

import { deliver, post } from "../api.js";
import { announce, div, h, put, say, sleep } from "../dom.js";
import { t } from "../i18n.js";
import { button } from "../parts/controls.js";
import { moveName, Stage } from "../parts/stage.js";
import { analysisAddress, playOut } from "./frame.js";

const [REPLY_PAUSE, LINE_PAUSE] = [350, 800];

export class Solver {
  /** `theme()` gives the one that is wanted, or null. `onDone` is called after each puzzle. */
  constructor(game, signal, theme, onDone) {
    this.game = game;
    this.signal = signal;
    this.theme = theme;
    this.onDone = onDone;
    this.turn = 0;
    this.stage = new Stage(game, signal, (move) => this.play(move));
    this.task = h("p", { class: "status" });
    this.said = h("p", { class: "verdict", role: "status" });
    this.facts = h("p", { class: "muted" });
    this.actions = div("actions");
    this.parts = [this.task, this.said, this.actions, this.facts, this.stage.typing()];
  }

  async next() {
    const turn = ++this.turn;
    const attempt = await post("/puzzles/next", { game: this.game.game, theme: this.theme() });
    if (turn !== this.turn) return;
    [this.frame] = attempt.frames;
    this.stage.board?.flip(this.game.seats[this.frame.turn].top);
    this.update(attempt);
    this.tell({ homework: t("Homework"), again: t("You have seen this one before.") }[attempt.purpose]);
    await this.restore();
    announce(attempt.task);
  }

  ask(action, body) {
    return post(`/puzzles/attempts/${this.attempt.id}/${action}`, body);
  }

  tell(text, kind = "") {
    say(this.said, text);
    this.said.className = `verdict ${kind}`;
  }

  update(attempt) {
    this.attempt = attempt;
    const { done, rating, themes, your_rating: own } = attempt;
    say(this.task, attempt.task);
    const about = done && t("This puzzle: {rating}, {themes}.", { rating, themes: themes.join(", ") });
    say(this.facts, [t("Your rating: {rating}.", { rating: own }), about].filter(Boolean).join(" "));
    if (this.shownDone === done) return;
    this.shownDone = done;
    const analyse = h("a", { class: "button", href: analysisAddress(this.game.game, attempt.position) }, t("Analyse"));
    put(
      this.actions,
      done
        ? [button(t("Next puzzle"), () => this.next(), { class: "primary" }), this.game.scoresheets && analyse]
        : [button(t("Hint"), () => this.hint(), { icon: "hint" }), button(t("Show the solution"), () => this.resign())],
    );
    if (done) this.onDone();
  }

  /** Back to the position that is to be solved, which ends whatever is being played out. */
  async restore() {
    this.turn++;
    await this.stage.show(this.frame);
    this.stage.allow(true);
  }

  async show(frames, pause) {
    const turn = ++this.turn;
    await playOut(this.stage, frames, pause, () => turn === this.turn);
    return turn === this.turn;
  }

  async play(move) {
    const { id, ply } = this.attempt;
    const answer = await deliver(`/puzzles/attempts/${id}/moves`, { move, ply }, this.signal);
    if (id !== this.attempt.id) return;
    if (!answer.right) return void this.refute(answer, move);
    this.frame = answer.frames.at(-1);
    const reply = answer.frames.slice(1).map((frame) => moveName(this.game, frame.move)).join(" ");
    this.tell(
      answer.done
        ? t("Solved: {moves}", { moves: answer.solution })
        : t("Right. The reply is {moves}.", { moves: reply }),
      "good",
    );
    this.update(answer);
    if ((await this.show(answer.frames, REPLY_PAUSE)) && !answer.done) this.stage.allow(true);
  }

  async refute(answer, move) {
    this.update(answer);
    this.tell(t("That is not it."), "bad");
    const turn = ++this.turn;
    const why = await this.ask("why", { move }).catch(() => null);
    if (turn !== this.turn) return;
    this.tell(`${why?.text ?? t("That is not it.")} ${t("Try again.")}`, "bad");
    if (why && !(await this.show(why.frames, LINE_PAUSE))) return;
    const shown = this.turn;
    if (why) await sleep(LINE_PAUSE);
    if (shown === this.turn) await this.restore();
  }

  async hint() {
    const answer = await this.ask("hint");
    this.update(answer);
    this.tell(answer.hint.text);
    await this.restore();
    this.stage.board?.advise({ pointed: answer.hint.cells });
    if (answer.hint.move) this.stage.hint(answer.hint.move);
  }

  async resign() {
    const answer = await this.ask("resign");
    this.update(answer);
    this.tell(t("The solution: {moves}. It will come back later.", { moves: answer.solution }));
    await this.stage.show(this.frame);
    void this.show(answer.frames, LINE_PAUSE);
  }
}
