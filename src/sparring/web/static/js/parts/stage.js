// A board with all the other ways to move: buttons, keys and typing. A game without a board shows its text.

import { Board } from "../board/board.js";
import { div, guarded, h, put, refresh, row, say, sentence, within } from "../dom.js";
import { number, percent, t, tn } from "../i18n.js";
import { button, dialog, icon } from "./controls.js";

const KEYS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };
const LETTERS = { KeyW: "up", KeyS: "down", KeyA: "left", KeyD: "right" };
const DIRECTIONS = ["left", "up", "down", "right"];
const KEYS_AHEAD = 2;
const NOT_NOW = 409;

export function moveName(game, move) {
  if (game.pile) return tn("Take {count}", "Take {count}", Number(move));
  const words = new Map(Object.entries(game.board?.words ?? {}));
  const shown = move.replace(/\w+|\W/g, (word) => words.get(word) ?? word);
  return { up: t("up"), down: t("down"), left: t("left"), right: t("right"), pass: t("pass") }[move] ?? shown;
}

export const valueText = (
  game,
  value,
) => (game.shares_point ? percent(value) : number(value, Math.abs(value) < 100 ? 1 : 0));

export const lineText = (game, moves, gap = ", ") => moves.map((move) => moveName(game, move)).join(gap);

/** A checkbox keeps the focus after a click, but has no use for arrows or letters. */
export const isTyping = (event) =>
  within(event, "input:not([type=checkbox]), textarea, select, dialog") || event.ctrlKey || event.metaKey ||
  event.altKey;

export class Stage {
  /** `play` makes a move, given as text, and throws if it is refused. */
  constructor(game, signal, play) {
    this.game = game;
    this.play = play;
    this.moves = [];
    this.values = new Map();
    this.ahead = [];
    const on = { moves: (texts) => this.choose(texts), note: (text) => this.tell(text) };
    this.board = game.board && new Board(game.board, t("Board of {game}", { game: game.title }), on);
    this.text = h("p", { class: "position-text" });
    this.buttons = div("row centred move-buttons");
    this.note = h("p", { class: "note", role: "status" });
    this.element = div("stage", this.board?.element ?? this.text, this.buttons, this.note);
    if (this.board) this.element.style.setProperty("--ratio", this.board.element.style.aspectRatio);
    document.addEventListener("keydown", (event) => this.key(event), { signal });
    const reconnected = (/** @type {CustomEventInit} */ { detail: online }) => online && this.unsent && this.tell(null);
    addEventListener("connection", reconnected, { signal });
  }

  async show(frame, animated = false) {
    this.frame = frame;
    this.moves = [];
    this.values = new Map();
    this.hinted = null;
    if (frame.text) say(this.text, frame.remark || frame.text);
    this.tell(null);
    await this.board?.show(frame, animated);
  }

  /** Whether the position on show can be played from. */
  allow(allowed) {
    this.moves = allowed ? this.frame.moves : [];
    const shortcuts = Object.values(this.game.shortcuts);
    this.sliding = this.moves.some(({ move }) => shortcuts.includes(move));
    this.keepsKeys ||= this.sliding;
    this.board?.allow(this.moves, this.sliding && ((key) => this.press(key)));
    if (allowed && this.frame.forced) this.tell(sentence(this.frame.forced));
    this.drawButtons();
    if (!this.sliding) this.ahead = [];
    else if (this.ahead.length) this.press(this.ahead.shift());
  }

  tell(text) {
    this.unsent = false;
    say(this.note, text);
  }

  pathOf(move) {
    return this.frame.moves.find((one) => one.move === move)?.paths[0];
  }

  hint(move, played) {
    this.hinted = move;
    this.board?.advise({ hint: this.pathOf(move), played: this.pathOf(played) });
    this.drawButtons();
  }

  /** Shows each move's value, or with null none. */
  evaluate(ranked) {
    const [best, worst] = [ranked?.[0].value, ranked?.at(-1).value];
    const spread = this.game.shares_point ? 0.3 : best - worst || 1;
    const values = ranked?.map(({ move, value, proven }) => ({
      move,
      path: this.pathOf(move),
      text: { win: t("Win"), draw: t("Draw"), loss: t("Loss") }[proven] ?? valueText(this.game, value),
      grade: 1 - (best - value) / spread,
    }));
    this.values = new Map(values?.map((one) => [one.move, one.text]));
    this.board?.advise({ values: values?.filter((one) => one.path).reverse() });
    this.drawButtons();
  }

  drawButtons() {
    const { game, frame, moves, values } = this;
    const slider = frame.moves?.some(({ move }) => DIRECTIONS.includes(move)) && game.board?.style === "tiles";
    const listed = (values.size ? frame.moves : moves).filter(({ paths }) => !paths.length || game.pile);
    const texts = slider && listed.length ? DIRECTIONS : listed.map(({ move }) => move);
    const legal = moves.map(({ move }) => move);
    const moveButton = (move) => {
      const attributes = {
        type: "button",
        class: move === this.hinted ? "hinted" : slider ? "" : "primary",
        onclick: () => this.send(move),
        "aria-disabled": String(!legal.includes(move)),
        "aria-label": slider && [moveName(game, move), values.get(move)].join(" ").trim(),
      };
      const value = values.has(move) && h("small", {}, values.get(move));
      return h("button", attributes, slider ? icon(move) : moveName(game, move), value);
    };
    const key = [texts, legal.filter((move) => texts.includes(move)), [...values], this.hinted];
    refresh(this.buttons, key, () => texts.map(moveButton));
  }

  async choose(texts) {
    const text = texts.length === 1
      ? texts[0]
      : await dialog(t("Which move?"), (close) =>
        row(texts.map((one) => button(moveName(this.game, one), () => close(one)))));
    return text ? this.send(text) : this.board.restore();
  }

  async send(text) {
    if (!this.moves.length) {
      this.tell(t("You cannot move in this position."));
      return false;
    }
    const { frame } = this;
    this.moves = [];
    this.board?.allow([], this.board.slides);
    try {
      await this.play(text);
      return true;
    } catch (error) {
      if (frame !== this.frame && error.status === NOT_NOW) return false; // The board already shows why.
      if (frame === this.frame) {
        this.board?.restore();
        this.allow(true);
      }
      this.tell(error.message);
      this.unsent = !error.status;
      return false;
    }
  }

  /** A key that comes while the last slide is still under way waits its turn. */
  press(key) {
    const move = this.game.shortcuts[key];
    if (this.moves.some((one) => one.move === move)) this.send(move);
    else if (!this.moves.length && this.ahead.length < KEYS_AHEAD) this.ahead.push(key);
  }

  /** Once the keys have been for sliding, they do nothing else until this is called: not even after the last slide. */
  releaseKeys() {
    this.keepsKeys = false;
  }

  key(event) {
    const key = [KEYS[event.key], event.key, LETTERS[event.code]].find((one) =>
      Object.hasOwn(this.game.shortcuts, one)
    );
    if (!key || !this.keepsKeys || isTyping(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (this.sliding) this.press(key);
  }

  /** A field for typing a move. */
  typing(submit = (text) => this.send(text)) {
    const input = h("input", {
      "aria-label": t("Type a move"),
      placeholder: t("Type a move"),
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
    });
    const onsubmit = guarded(async () => {
      if (input.value.trim() && (await submit(input.value.trim()))) input.value = "";
    }, (text) => this.tell(text));
    return put(h("form", { class: "row typing", onsubmit }), input, h("button", {}, t("Move")));
  }
}
