// The matchbox lesson: a machine of boxes and beads learns a game from its teachers.

import { follow, get, post, request } from "../api.js";
import { h, refresh, toast } from "../dom.js";
import { number, percent, t, tn } from "../i18n.js";
import { Chart } from "../parts/chart.js";
import { compilingNotice } from "../parts/compiling.js";
import { button, card, confirmed, field, select, table } from "../parts/controls.js";
import { Matchboxes } from "../parts/matchboxes.js";
import { RoundView } from "../parts/round.js";
import { recall, remember } from "../prefs.js";
import { show, showError } from "../router.js";
import { describeGame, titleOf } from "../server.js";

const FLAT_OUT = 1e9;
const FEW_BOXES = 50; // With more, the curve goes above them.
export const GAMES = ["sticks", "hexapawn", "tic-tac-toe"];

export const ruleNames = () => ({ robot: t("The LEGO robot's"), menace: t("MENACE's"), gardner: t("Gardner's") });

export const teachers = () => [
  [[true, null], t("You")],
  [[false, "random"], t("A random player")],
  [[false, "boxes"], t("A second set of boxes")],
  [[true, "random"], t("You and a random player")],
  [[true, "boxes"], t("You and a second set")],
];

export const paces =
  () => [...[1, 3, 10, 75, 1000].map((one) => [one, tn("{count} game a second", "{count} games a second", one)]), [
    FLAT_OUT,
    t("Flat out"),
  ]];

export const curveChart = (height) =>
  new Chart({
    label: t("The learning curve"),
    xLabel: t("Games played"),
    yText: percent,
    yRange: [0, 1],
    log: true,
    height,
  });

const ruleText = (rule) =>
  ({
    robot: t(
      "After a win, each box that was used gets one more bead of the colour drawn. After a loss, the last box loses its bead, unless that is the last of its colour.",
    ),
    menace: t(
      "Each box that was used gets three beads after a win and one after a draw. After a loss it loses one, unless that is the last of its colour.",
    ),
    gardner: t("After a loss, the last bead drawn is taken away for good. A win changes nothing."),
  })[rule];

class Lesson {
  constructor(state, game, boxes, signal) {
    this.state = state;
    this.game = game;
    this.boxes = boxes;
    this.path = `/lessons/${state.id}`;
    this.pace = state.pace || 1;
    this.shelves = [state.seat, 1 - state.seat].map((seat) => new Matchboxes(game, boxes, seat));
    const shown = (round) => ((this.focus = round), this.drawBoxes());
    this.own = new RoundView(game, boxes, signal, (move) => this.act("moves", { move }), shown);
    this.partner = new RoundView(game, boxes, signal, null, (round) => this.state.pace > 10 || shown(round));
    this.controls = h("div", { class: "row pacing" });
    this.counts = h("div");
    this.choices = h("div", { class: "fields" });
    this.chart = curveChart(220);
    this.cards = {
      own: card(t("Your game"), this.own.element),
      partner: card(t("In the background"), this.partner.element),
      second: h("details", { class: "card" }, h("summary", {}, t("The second set of boxes")), this.shelves[1].element),
    };
    const shelves = [
      card(t("The boxes"), this.shelves[0].element),
      card(t("How it is going"), this.counts, this.chart.element),
    ];
    this.element = h(
      "div",
      { class: "stack loose" },
      h(
        "div",
        { class: "heading" },
        h("h1", {}, t("Matchboxes")),
        h(
          "div",
          { class: "row" },
          this.controls,
          button(t("Reset the boxes"), () => this.reset(), { icon: "undo" }),
        ),
      ),
      h(
        "div",
        { class: "card stack plan" },
        this.choices,
        h(
          "p",
          { class: "muted" },
          t("There is a box for each position, with beads for its moves. The machine draws a bead to choose its move."),
          " ",
          ruleText(state.rule),
        ),
        compilingNotice(signal, () => this.state.pace > 10 && !this.busy),
      ),
      h(
        "div",
        { class: "columns lesson" },
        h("div", { class: "stack loose" }, this.cards.own, this.cards.partner),
        h("div", { class: "stack loose" }, boxes.length > FEW_BOXES ? shelves.reverse() : shelves, this.cards.second),
      ),
    );
    this.hear(state);
    follow(this.path, signal, (news) => this.hear(news), showError);
  }

  act(what, body) {
    return post(`${this.path}/${what}`, body);
  }

  async reset() {
    if (
      !this.state.counts.total.games ||
      (await confirmed(t("Forget all that the boxes have learned?"), t("Reset the boxes")))
    ) await this.act("reset");
  }

  async change(choices, resets) {
    const sure = !resets || !this.state.counts.total.games ||
      (await confirmed(t("This starts again with new boxes. Go on?"), t("Reset the boxes")));
    if (sure) return request("PATCH", this.path, choices).catch((error) => toast(error.message));
    this.choices.shownKey = null;
    this.drawChoices();
  }

  hear(state) {
    if (["game", "rule", "seat"].some((key) => state[key] !== this.state[key])) return show();
    this.busy = state.counts.partner.games !== this.state.counts.partner.games;
    this.state = state;
    const { own, partner, second } = this.cards;
    [own.hidden, partner.hidden, second.hidden] = [!state.person, !state.background, state.partner !== "boxes"];
    this.controls.hidden = !state.partner;
    if (!state.background && !state.person) this.focus = null;
    if (state.person) this.own.set(state.game_with_you, state);
    if (state.background) this.partner.set(state.background, state);
    if (state.pace > 10 && this.focus !== this.own.round) this.focus = null;
    this.drawChoices();
    this.drawControls();
    this.drawBoxes();
    const rows = [[t("You"), state.counts.person], [t("In the background"), state.counts.partner]];
    refresh(
      this.counts,
      state.counts,
      () =>
        table(
          t("How it is going"),
          [t("Teacher"), t("Games"), t("The boxes won"), t("The teacher won"), t("Draws")],
          rows.map((
            [name, { games, wins, draws }],
          ) => [name, ...[games, wins, games - wins - draws, draws].map((count) => number(count))]),
        ),
    );
    this.chart.update([{ name: t("The boxes' score in their latest games"), points: state.curve }]);
  }

  drawBoxes() {
    for (const shelf of this.shelves.slice(0, this.state.partner === "boxes" ? 2 : 1)) {
      shelf.set(this.state.beads, this.focus);
    }
  }

  drawChoices() {
    const { game, rule, seat, person, partner, name } = this.state;
    const rename = (
      { target },
    ) => (this.state.own && remember("name", target.value.trim()), this.change({ name: target.value }));
    refresh(this.choices, [person, partner, name], () => [
      field(
        t("Teacher"),
        select(teachers(), [person, partner], (pair) => this.change({ person: pair[0], partner: pair[1] })),
      ),
      field(
        t("Game"),
        select(
          GAMES.map((one) => [one, titleOf(one)]),
          game,
          (one) => this.change({ game: one, seat: one === "hexapawn" ? 1 : 0 }, true),
        ),
      ),
      field(t("Rule"), select(Object.entries(ruleNames()), rule, (one) => this.change({ rule: one }, true))),
      field(
        t("The boxes move"),
        select([[0, t("First")], [1, t("Second")]], seat, (one) => this.change({ seat: one }, true)),
      ),
      field(t("Your name"), h("input", { maxlength: 40, value: name, onchange: rename })),
    ]);
  }

  drawControls() {
    const { pace, game_with_you: own } = this.state;
    this.pace = pace || this.pace;
    const choose = (one) => ((this.pace = one), this.state.pace && this.act("pace", { pace: one }));
    refresh(this.controls, pace, () => [
      button(pace ? t("Pause") : t("Run"), () => this.act("pace", { pace: pace ? 0 : this.pace }), {
        icon: pace ? "pause" : "play",
        class: "primary",
      }),
      button(t("One move"), () => this.act("step"), { icon: "step", disabled: pace > 0 }),
      field(t("Pace"), select(paces(), this.pace, choose)),
    ]);
    refresh(
      this.own.extras,
      own.position.over,
      () => own.position.over && button(t("Next game"), () => this.act("next"), { class: "primary" }),
    );
  }
}

export default async function lessonPage({ id, signal }) {
  id ??= (await get("/lessons")).lessons.filter((one) => one.own).at(-1)?.id;
  const state = await (id ? get(`/lessons/${id}`) : post("/lessons", { name: recall("name", "") }));
  const [game, { boxes }] = await Promise.all([describeGame(state.game), get(`/lessons/${state.id}/boxes`)]);
  return new Lesson(state, game, boxes, signal).element;
}
