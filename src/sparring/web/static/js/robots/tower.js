// The LEGO tower: its cubes, arm and brick, and the matchboxes that it plays by.

import { post } from "../api.js";
import { column, div, h, muted, range, refresh, s, stack, toast } from "../dom.js";
import { number, t, tn } from "../i18n.js";
import { curveChart, paces } from "../pages/lesson.js";
import { button, card, confirmed, dataTable, field, select } from "../parts/controls.js";
import { Matchboxes } from "../parts/matchboxes.js";
import { status } from "../server.js";

const [MIDDLE, FLOOR, DECK, HEIGHT] = [180, 262, 200, 188];
const COLOURS = ["#d62839", "#f2c500", "#2470e0", "#12a150"];

function cubes({ left, trays, pile }) {
  const side = Math.min(17, HEIGHT / pile);
  const cube = (x, y, at) =>
    s("rect", { x, y, width: side - 1, height: side - 1, rx: 2, fill: COLOURS[at % COLOURS.length] });
  const heap = (count, x) =>
    range(count).map((at) => cube(x + (at % 6) * side, FLOOR - side * (1 + Math.floor(at / 6)), at));
  return [
    range(left).map((at) => cube(MIDDLE - side / 2, DECK - side * (at + 1), pile - left + at)),
    heap(trays[1], 14),
    heap(trays[2], 244),
  ];
}

export class TowerView {
  /** With `touch` it is simulated, and its sensors and buttons are pressed here. */
  constructor(game, words, touch, boxes, { kind, ports }) {
    this.boxSets = [0, 1].map((seat) => new Matchboxes(game, boxes, seat));
    this.cubes = s("g");
    this.chart = curveChart(200);
    this.arm = s(
      "g",
      { class: "arm" },
      s("rect", { x: -4, y: -6, width: 8, height: 50, rx: 4, fill: "#e06a1c" }),
      s("circle", { r: 3, fill: "#fff" }),
    );
    this.drawing = s(
      "svg",
      { class: "tower", viewBox: "0 0 360 280", role: "img" },
      s("path", {
        d: `M168 8V180M192 8V180M124 216L150 ${DECK + 2}H170M190 ${DECK + 2}H210L236 216M6 236V${
          FLOOR + 2
        }H124V236M236 236V${FLOOR + 2}H354V236`,
        class: "frame",
      }),
      s("circle", { cx: MIDDLE, cy: 230, r: 16, fill: "#8d96a3" }),
      s("g", { transform: `translate(${MIDDLE} 230)` }, this.arm),
      this.cubes,
    );
    const control = (name, text, more) =>
      h("button", {
        type: "button",
        disabled: !touch,
        onclick: () => touch(name).catch(({ message }) => toast(message)),
        ...more,
      }, text);
    this.screen = h("pre", { class: "screen" });
    this.counts = h("div");
    this.pacing = div("row pacing");
    this.element = div(
      "columns lesson",
      column(card(
        null,
        stack(
          this.drawing,
          div(
            "brick-row",
            control("sensor-1", t("Sensor {port}", { port: ports[1] })),
            div(
              "brick",
              this.screen,
              div(
                "row centred",
                control("left", "◀", { "aria-label": t("Left button") }),
                control("centre", "■", { "aria-label": t("Centre button"), class: "centre" }),
                control("right", "▶", { "aria-label": t("Right button") }),
              ),
            ),
            control("sensor-2", t("Sensor {port}", { port: ports[2] })),
          ),
          kind === "nxt" && muted(t("Each press takes a cube. Against the robot, yours is sensor 2.")),
          words,
        ),
      )),
      column(
        card(t("How it is going"), stack(status.teacher && this.pacing, this.counts)),
        card(t("The boxes that move first"), this.boxSets[0].element),
        card(t("The boxes that move second"), this.boxSets[1].element),
        card(t("The learning curve"), this.chart.element),
      ),
    );
  }

  set(state) {
    const { left, trays, angle, screen, beads, round, counts, curve, pace } = state;
    refresh(this.cubes, [left, trays], () => cubes(state));
    this.drawing.ariaLabel = tn("{count} cube in the tower", "{count} cubes in the tower", left);
    this.arm.style.rotate = `${angle}deg`;
    refresh(this.screen, screen, () => screen.join("\n"));
    for (const boxSet of this.boxSets) boxSet.set(beads, round);
    const rows = [[t("At the table: the boxes"), counts.table], [
      t("In the background: the first side"),
      counts.background,
    ]];
    refresh(this.counts, counts, () => {
      this.chart.update([{ name: t("The first side's wins in the background"), points: curve }]);
      return dataTable(
        t("How it is going"),
        [t("Who"), t("Games"), t("Won"), t("Lost")],
        rows.map(([name, { games, wins }]) => [name, ...[games, wins, games - wins].map((count) => number(count))]),
      );
    });
    refresh(this.pacing, pace, () => {
      const choices = [[0, t("Paused")], ...paces()];
      if (!choices.some(([one]) => one === pace)) choices.push([pace, number(pace, 1)]);
      return [
        field(
          t("Pace"),
          select(choices, pace, (one) => post("/robot/pace", { pace: one }).catch(({ message }) => toast(message))),
        ),
        button(t("Reset the boxes"), () => this.reset(), { icon: "undo" }),
      ];
    });
  }

  async reset() {
    if (await confirmed(t("Forget all that the boxes have learned?"), t("Reset the boxes"))) await post("/robot/reset");
  }
}
