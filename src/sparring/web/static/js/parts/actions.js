// What a person can do at a table besides moving: during the game, and after it.

import { downloadGame, readTable } from "../analysis/files.js";
import { Tree } from "../analysis/tree.js";
import { get, post } from "../api.js";
import { div, guarded, h, refresh, row, stack } from "../dom.js";
import { t, tn } from "../i18n.js";
import { go } from "../router.js";
import { status } from "../server.js";
import { playAgain } from "./again.js";
import { button, cancelOr, confirmed, dialog, downloadLink, field, linkBox, qrCode, select } from "./controls.js";
import { ownSeats, sitterName } from "./players.js";
import { called } from "./results.js";
import { keptReview } from "./review.js";
import { moveName } from "./stage.js";

const PACES = [0.5, 1, 2, 5, 15, 50];

export const helpAllowed = (state) =>
  state.over || !state.mine.length || !state.seats.some(({ agent }) => agent === "guest");

const alertBox = (kind, text, ...more) => div(kind ? `alert ${kind}` : "alert", h("p", {}, text), more);

export class Actions {
  /** `page` has the `stage`, and `review()`. */
  constructor(game, page) {
    this.game = game;
    this.page = page;
    this.alerts = h("div", { class: "alerts", "aria-live": "polite" });
    this.element = div("actions");
  }

  act(what, body) {
    return post(`/tables/${this.state.id}/${what}`, body);
  }

  set(state) {
    this.state = state;
    const seated = ownSeats(state).length > 0;
    const { offer, declined_offer: declined, trouble, seats, over, rematch } = state;
    refresh(
      this.alerts,
      [offer, declined, trouble, seats, over, rematch, seated],
      () =>
        over ? this.rematchOffer() : [
          seated && [this.offer(), this.declined()],
          this.trouble(),
          seats.map((seat, at) => seat.link && this.invitation(seat, at)),
        ],
    );
    refresh(this.element, [over, seated, state.pace, state.abortable, state.position.over], () => [
      over && this.afterwards(),
      !over && state.pace !== null && state.place === "browser" && this.watching(),
      !over && (seated ? this.playing() : state.mine.length > 0 && this.newGame()),
      this.game.scoresheets && (state.over || !state.mine.length) && [
        h("a", { class: "button", href: `/analysis?table=${state.id}` }, t("Analysis board")),
        downloadLink(`/tables/${state.id}/pdn`, "PDN", { onclick: (event) => this.pdn(event) }),
      ],
      this.game.record && downloadLink(`/tables/${state.id}/record`, this.game.record.slice(1).toUpperCase()),
    ]);
  }

  /** After a review, the file has its marks and lines. */
  pdn(event) {
    const { id } = this.state;
    if (!keptReview(id)) return;
    event.preventDefault();
    guarded(async () => downloadGame(new Tree(await readTable(id)), keptReview(id), `sparring-${id}`))();
  }

  playing() {
    const { game, state, page } = this;
    const hint = async () => {
      const { move, position } = await get(`/tables/${state.id}/hint`);
      if (position !== page.stage.frame.text || this.state.over) return;
      page.stage.hint(move);
      page.stage.tell(t("Hint: {move}", { move: moveName(game, move) }));
    };
    const draw = async () => (await this.act("draw")).declined && page.stage.tell(t("The draw is declined. Play on."));
    const ending = game.has_winners ? t("Resign") : t("End the game");
    const resign = async () => {
      if (ownSeats(this.state).length > 1 && game.has_winners) return this.resignOne();
      const question = game.has_winners ? t("Resign this game?") : t("End this game?");
      return (await confirmed(question, ending)) && this.act("resign");
    };
    return [
      !state.position.over && [
        button(t("Undo"), () => this.act("undo", { ply: this.state.plies }), { icon: "undo" }),
        helpAllowed(state) && button(t("Hint"), hint, { icon: "hint" }),
        game.has_winners && game.shares_point && button(t("Offer a draw"), draw, { icon: "draw" }),
      ],
      state.abortable && button(t("Call the game off"), () => this.act("abort")),
      button(ending, resign, { icon: "resign" }),
    ];
  }

  /** Several people share this screen. */
  async resignOne() {
    const { game, state } = this;
    const marks = game.seats.map(({ name }) => name);
    const seat = await dialog(t("Resign this game?"), (close) => {
      const who = select(ownSeats(state).map((one) => [one, called(state, marks, one)]), state.position.turn);
      const accept = button(t("Resign"), () => close(who.chosen()), { class: "danger" });
      return stack(field(t("Who resigns"), who), cancelOr(close, accept));
    });
    if (seat !== undefined) await this.act("resign", { seat });
  }

  watching() {
    const { pace } = this.state;
    this.lastPace = pace || this.lastPace || 2;
    const paces = PACES.map((
      one,
    ) => [one, one < 1 ? t("A move in two seconds") : tn("{count} move a second", "{count} moves a second", one)]);
    return [
      button(pace ? t("Pause") : t("Go on"), () => this.act("pace", { pace: pace ? 0 : this.lastPace }), {
        icon: pace ? "pause" : "play",
      }),
      field(t("Pace"), select(paces, this.lastPace, (one) => this.act("pace", { pace: one }))),
    ];
  }

  afterwards() {
    const { game, state, page } = this;
    const again = () => (state.seats.some(({ agent }) => agent === "guest") ? this.rematch() : playAgain(game, state));
    return [
      state.mine.length > 0 && button(t("Play again"), again, { class: "primary" }),
      state.plies > 0 && button(t("Review"), () => page.review()),
      this.newGame(),
    ];
  }

  newGame() {
    return h("a", { class: "button", href: `/new/${encodeURIComponent(this.game.game)}` }, t("New game"));
  }

  async rematch() {
    await go(`/play/${(await this.act("rematch")).id}`);
  }

  rematchOffer() {
    return this.state.rematch && this.state.mine.length > 0 &&
      alertBox("offer", t("A rematch is waiting."), button(t("Accept"), () => this.rematch(), { class: "primary" }));
  }

  offer() {
    const { state } = this;
    if (!state.offer) return null;
    const { kind, seat, agreed } = state.offer;
    const name = sitterName(state, seat);
    if (ownSeats(state).every((one) => agreed.includes(one))) {
      return alertBox(null, t("Waiting for an answer to the offer."), button(t("Withdraw"), () => this.act("decline")));
    }
    const text = kind === "draw"
      ? t("{name} offers a draw.", { name })
      : t("{name} asks to take a move back.", { name });
    const accept = button(t("Accept"), () => this.act(kind), { class: "primary" });
    return alertBox("offer", text, row(accept, button(t("Decline"), () => this.act("decline"))));
  }

  /** It is shown until a person moves. */
  declined() {
    const { state } = this;
    const { kind, by } = state.declined_offer ?? {};
    if (!kind || state.mine.includes(by)) return null;
    const name = sitterName(state, by);
    const text = kind === "draw"
      ? t("{name} declined the draw.", { name })
      : t("{name} declined to take the move back.", { name });
    return alertBox(null, text);
  }

  trouble() {
    return this.state.trouble &&
      alertBox("bad", this.state.trouble, button(t("Try again"), () => this.act("retry")));
  }

  invitation(seat, at) {
    const link = new URL(seat.link, location.origin).href;
    const text = t("Send this link to whoever plays {seat}.", { seat: this.game.seats[at].name });
    const local = t("It works only on this computer. The Class page tells how to let other devices in.");
    return alertBox(null, text, linkBox(link), status.class_link ? qrCode(link) : h("small", {}, local));
  }
}
