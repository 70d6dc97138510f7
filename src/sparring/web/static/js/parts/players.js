// Who sits at a table, with their clocks.

import { seatIcon } from "../board/figures.js";
import { h, refresh, say } from "../dom.js";
import { duration, t } from "../i18n.js";
import { agentName } from "../server.js";

const LOW_SECONDS = 10;

export function sitterName({ seats, mine }, seat) {
  const { agent, name, empty } = seats[seat];
  if (empty) return t("Not here yet");
  if (!name && agent === "human" && mine.length > 0 && !mine.includes(seat)) return t("Host");
  return name || (mine.length === 1 && mine[0] === seat ? t("You") : agentName(agent));
}

/** The seats that the visitor still plays. */
export const ownSeats = ({ mine, departures }) => mine.filter((seat) => !departures.some((one) => one.seat === seat));

function caption(state, seat, mark) {
  const left = state.departures.some((one) => one.seat === seat);
  return [h("strong", {}, left ? t("Stand-in") : sitterName(state, seat)), h("small", {}, mark)];
}

export class Players {
  constructor(game, signal) {
    this.game = game;
    this.element = h("ul", { class: "players" });
    const timer = setInterval(() => this.tick(), 100);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  set(state) {
    const { game } = this;
    this.clock = state.clock;
    this.since = performance.now();
    const turn = state.over ? null : state.position.turn;
    refresh(
      this.element,
      [state.seats, state.mine, state.departures, turn, state.thinking],
      () =>
        game.seats.map(({ name }, seat) =>
          h(
            "li",
            { class: seat === turn ? "to-move" : null },
            seatIcon(game, seat),
            h("span", { class: "who" }, caption(state, seat, name)),
            seat === turn && state.thinking &&
              h("span", { class: "thinking", role: "img", "aria-label": t("thinking") }),
            h("span", { class: "clock", role: "timer" }),
          )
        ),
    );
    this.tick();
  }

  tick() {
    this.clock?.left.forEach((seconds, seat) => {
      if (seconds === null) return;
      const left = Math.max(0, seconds - (seat === this.clock.running ? (performance.now() - this.since) / 1000 : 0));
      const face = this.element.children[seat].lastChild;
      say(face, left < LOW_SECONDS ? `${duration(left)}.${Math.floor(10 * left) % 10}` : duration(left));
      face.classList.toggle("low", left < LOW_SECONDS);
    });
  }
}
