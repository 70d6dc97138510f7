// The matchbox lesson: a machine of boxes and beads learns a game from its teachers.

import { deliver, follow, get, patch, post } from "../api.js";
import { column, div, h, muted, refresh, row, say, toast } from "../dom.js";
import { number, percent, t, tn } from "../i18n.js";
import { Chart } from "../parts/chart.js";
import { compilingNotice } from "../parts/compiling.js";
import { button, card, confirmed, dataTable, field, select } from "../parts/controls.js";
import { exportButton } from "../parts/export.js";
import { Matchboxes } from "../parts/matchboxes.js";
import { RoundView } from "../parts/round.js";
import { recall, remember } from "../prefs.js";
import { leaveFor, show, showError } from "../router.js";
import { describeGame, lessonGames, status } from "../server.js";

const FLAT_OUT = 1e9;
const FEW_BOXES = 50; // With more, the curve goes above them.

export const ruleNames = () => ({ robot: t("The LEGO robot's"), menace: t("MENACE's"), gardner: t("Gardner's") });

const teachers = (own) => [
  [[true, null], own ? t("You") : t("The pupil")],
  [[false, "random"], t("A random player")],
  [[false, "boxes"], t("A second set of boxes")],
  [[true, "random"], own ? t("You and a random player") : t("The pupil and a random player")],
  [[true, "boxes"], own ? t("You and a second set") : t("The pupil and a second set")],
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

const titleFor = ({ own, name }) =>
  own ? t("Matchboxes") : name ? t("{name}'s matchboxes", { name }) : t("A pupil's matchboxes");

const visitNotice = () =>
  h(
    "p",
    { class: "notice" },
    t("These boxes are not yours. Whatever you change here changes on the pupil's screen too."),
    " ",
    h("a", { href: "/class" }, t("Back to the class")),
  );

function refused(error) {
  if (error.status !== 404) return showError(error);
  return leaveFor(status.teacher ? "/class" : "/", t("These boxes have been deleted."));
}

class Lesson {
  constructor(state, game, boxes, signal) {
    this.state = state;
    this.game = game;
    this.boxes = boxes;
    this.path = `/lessons/${state.id}`;
    this.pace = state.pace || 1;
    this.boxSets = [state.seat, 1 - state.seat].map((seat) => new Matchboxes(game, boxes, seat));
    const shown = (round) => ((this.focus = round), this.drawBoxes());
    const send = (move) => deliver(`${this.path}/moves`, { move, ply: this.state.game_with_you.moves.length }, signal);
    const play = state.own ? send : null;
    this.person = state.own ? t("You") : t("The pupil");
    this.own = new RoundView(game, boxes, signal, play, shown, this.person);
    this.partner = new RoundView(game, boxes, signal, null, (round) => this.state.pace > 10 || shown(round));
    this.title = h("h1");
    this.name = h("input", { maxlength: 40, onchange: () => this.rename() });
    this.controls = div("row pacing");
    this.counts = h("div");
    this.choices = div("unboxed");
    this.chart = curveChart(220);
    this.cards = {
      own: card(state.own ? t("Your game") : t("The pupil's game"), this.own.element),
      partner: card(t("In the background"), this.partner.element),
      second: h("details", { class: "card" }, h("summary", {}, t("The second set of boxes")), this.boxSets[1].element),
    };
    const cards = [
      card(t("The boxes"), this.boxSets[0].element),
      card(t("How it is going"), this.counts, this.chart.element),
    ];
    this.element = column(
      div(
        "heading",
        this.title,
        row(
          this.controls,
          exportButton(this.path, game.robots),
          button(t("Reset the boxes"), () => this.reset(), { icon: "undo" }),
        ),
      ),
      !state.own && visitNotice(),
      div(
        "card stack plan",
        div("fields", this.choices, field(state.own ? t("Your name") : t("The pupil's name"), this.name)),
        muted(
          t("There is a box for each position, with beads for its moves. The machine draws a bead to choose its move."),
          " ",
          ruleText(state.rule),
        ),
        compilingNotice(signal, () => this.state.pace > 10 && !this.busy),
      ),
      div(
        "columns lesson",
        column(this.cards.own, this.cards.partner),
        column(boxes.length > FEW_BOXES ? cards.reverse() : cards, this.cards.second),
      ),
    );
    this.update(state);
    follow(this.path, signal, (news) => this.update(news), (error) => signal.aborted || refused(error));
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

  rename() {
    if (this.state.own) remember("name", this.name.value.trim());
    return this.change({ name: this.name.value });
  }

  async change(choices, resets) {
    const sure = !resets || !this.state.counts.total.games ||
      (await confirmed(t("This starts again with new boxes. Go on?"), t("Reset the boxes")));
    if (sure) return patch(this.path, choices).catch((error) => toast(error.message));
    this.choices.shownKey = null;
    this.drawChoices();
  }

  update(state) {
    if (["game", "rule", "seat"].some((key) => state[key] !== this.state[key])) return show();
    this.busy = state.counts.partner.games !== this.state.counts.partner.games;
    if (state.name !== this.shownName && document.activeElement !== this.name) this.name.value = state.name;
    this.shownName = state.name;
    this.state = state;
    say(this.title, titleFor(state));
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
    const rows = [[this.person, state.counts.person], [t("In the background"), state.counts.partner]];
    refresh(
      this.counts,
      state.counts,
      () =>
        dataTable(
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
    for (const boxSet of this.boxSets.slice(0, this.state.partner === "boxes" ? 2 : 1)) {
      boxSet.set(this.state.beads, this.focus);
    }
  }

  /** The name is no part of these. It is sent when a click leaves its field, and that click may be on one of them. */
  drawChoices() {
    const { game, rule, seat, person, partner, own } = this.state;
    refresh(this.choices, [person, partner], () => [
      field(
        t("Teacher"),
        select(teachers(own), [person, partner], (pair) => this.change({ person: pair[0], partner: pair[1] })),
      ),
      field(
        t("Game"),
        select(
          lessonGames().map((one) => [one.name, one.title]),
          game,
          (one) => this.change({ game: one, seat: lessonGames().find(({ name }) => name === one).lesson_seat }, true),
        ),
      ),
      field(t("Rule"), select(Object.entries(ruleNames()), rule, (one) => this.change({ rule: one }, true))),
      field(
        t("The boxes move"),
        select([[0, t("First")], [1, t("Second")]], seat, (one) => this.change({ seat: one }, true)),
      ),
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
      () => own.position.over && this.state.own && button(t("Next game"), () => this.act("next"), { class: "primary" }),
    );
  }
}

export default async function lessonPage({ id, signal }) {
  id ??= (await get("/lessons")).lessons.filter((one) => one.own).at(-1)?.id;
  const state = await (id ? get(`/lessons/${id}`) : post("/lessons", { name: recall("name", "") }))
    .catch((error) => signal.aborted || refused(error));
  if (signal.aborted) return null;
  const [game, { boxes }] = await Promise.all([describeGame(state.game), get(`/lessons/${state.id}/boxes`)]);
  return new Lesson(state, game, boxes, signal).element;
}
