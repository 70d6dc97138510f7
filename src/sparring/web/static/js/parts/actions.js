// What a person can do at a table besides moving: during the game, and after it.

import { API, get, post } from "../api.js";
import { h, refresh } from "../dom.js";
import { t, tn } from "../i18n.js";
import { chosenLevel, openTable } from "../pages/gallery.js";
import { go } from "../router.js";
import { status } from "../server.js";
import { button, confirmed, field, icon, linkBox, qrCode, select } from "./controls.js";
import { sitterName } from "./players.js";
import { moveName } from "./stage.js";

const PACES = [0.5, 1, 2, 5, 15, 50];

export const helpAllowed = (state) =>
  state.over || !state.mine.length || !state.seats.some(({ agent }) => agent === "guest");

/** Opens a new game from a ply of this one, with the person in `seat` and the same opponents. */
export async function tryAgain(game, state, ply, seat) {
  const { text, turn } = await get(`/tables/${state.id}/positions/${ply}`);
  const machine = state.seats.map(({ agent }) => agent).find((agent) => game.agents.includes(agent));
  const level = machine ?? (game.agents.includes(chosenLevel()) ? chosenLevel() : "level-4");
  const own = seat ?? (state.mine.length === 1 ? state.mine[0] : Math.max(turn, 0));
  await openTable({
    game: game.game,
    position: text,
    seats: game.seats.map((_, at) => (at === own ? "human" : level)),
  });
}

export class Actions {
  /** `page` has the `stage`, and `review()`. */
  constructor(game, page) {
    this.game = game;
    this.page = page;
    this.alerts = h("div", { class: "alerts", "aria-live": "polite" });
    this.element = h("div", { class: "actions" });
  }

  act(what, body) {
    return post(`/tables/${this.state.id}/${what}`, body);
  }

  set(state) {
    this.state = state;
    refresh(
      this.alerts,
      [state.offer, state.trouble, state.seats, state.over, state.rematch],
      () =>
        state.over
          ? this.rematchOffer()
          : [this.offer(), this.trouble(), state.seats.map((seat, at) => seat.link && this.invitation(seat, at))],
    );
    refresh(this.element, [state.over, state.mine, state.pace], () => [
      state.over
        ? this.afterwards()
        : state.pace !== null && state.place === "browser"
        ? this.watching()
        : state.mine.length > 0 && this.playing(),
      this.game.name === "draughts" && (state.over || !state.mine.length) && [
        h("a", { class: "button", href: `/analysis?table=${state.id}` }, t("Analysis board")),
        h("a", { class: "button", href: `${API}/tables/${state.id}/pdn`, download: true }, icon("download"), "PDN"),
      ],
    ]);
  }

  playing() {
    const { game, state, page } = this;
    const hint = async () => {
      const { move, position } = await get(`/tables/${state.id}/hint`);
      if (position !== page.stage.frame.text) return;
      page.stage.hint(move);
      page.stage.tell(t("Hint: {move}", { move: moveName(game, move) }));
    };
    const draw = async () => (await this.act("draw")).declined && page.stage.tell(t("The draw is declined. Play on."));
    const ending = game.has_winners ? t("Resign") : t("End the game");
    const resign = async () =>
      (await confirmed(game.has_winners ? t("Resign this game?") : t("End this game?"), ending)) && this.act("resign");
    return [
      button(t("Undo"), () => this.act("undo"), { icon: "undo" }),
      helpAllowed(state) && button(t("Hint"), hint, { icon: "hint" }),
      game.has_winners && game.shares_point && button(t("Offer a draw"), draw, { icon: "draw" }),
      button(ending, resign, { icon: "resign" }),
    ];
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
    const agents = state.seats.map(({ agent }) => agent);
    const [seconds, increment] = state.time_control ?? [];
    const again = () =>
      agents.includes("guest") ? this.rematch() : openTable({
        game: game.game,
        seats: agents,
        position: state.start,
        clock: seconds ? { seconds, increment } : null,
      });
    return [
      state.mine.length > 0 && button(t("Play again"), again, { class: "primary" }),
      button(t("Review"), () => page.review()),
      h("a", { class: "button", href: `/new/${encodeURIComponent(game.game)}` }, t("New game")),
    ];
  }

  async rematch() {
    await go(`/play/${(await this.act("rematch")).id}`);
  }

  rematchOffer() {
    return this.state.rematch && this.state.mine.length > 0 &&
      h(
        "div",
        { class: "alert offer" },
        h("p", {}, t("A rematch is waiting.")),
        button(t("Accept"), () => this.rematch(), { class: "primary" }),
      );
  }

  offer() {
    const { state } = this;
    if (!state.offer || !state.mine.length) return null;
    const { kind, seat, agreed } = state.offer;
    const name = sitterName(state, seat);
    if (state.mine.every((one) => agreed.includes(one))) {
      return h(
        "div",
        { class: "alert" },
        h("p", {}, t("Waiting for an answer to the offer.")),
        button(t("Withdraw"), () => this.act("decline")),
      );
    }
    return h(
      "div",
      { class: "alert offer" },
      h(
        "p",
        {},
        kind === "draw" ? t("{name} offers a draw.", { name }) : t("{name} asks to take a move back.", { name }),
      ),
      h(
        "div",
        { class: "row" },
        button(t("Accept"), () => this.act(kind), { class: "primary" }),
        button(t("Decline"), () => this.act("decline")),
      ),
    );
  }

  trouble() {
    return this.state.trouble &&
      h("div", { class: "alert bad" }, h("p", {}, this.state.trouble), button(t("Try again"), () => this.act("retry")));
  }

  invitation(seat, at) {
    const link = new URL(seat.link, location.origin).href;
    return h(
      "div",
      { class: "alert" },
      h("p", {}, t("Send this link to whoever plays {seat}.", { seat: this.game.seats[at].name })),
      linkBox(link),
      status.class_link ? qrCode(link) : h(
        "small",
        {},
        t("It works only on this computer. For other devices, start with: sparring serve --host 0.0.0.0"),
      ),
    );
  }
}
