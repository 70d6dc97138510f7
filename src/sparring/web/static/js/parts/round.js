// One game of the matchbox lesson: its board, and the story of its beads.

import { div, h, refresh, sleep } from "../dom.js";
import { t, tn } from "../i18n.js";
import { bead, boxName, mirroring } from "./matchboxes.js";
import { moveName, Stage } from "./stage.js";

const DRAWING_MILLISECONDS = 450;

export class RoundView {
  /** With `play`, the pupil moves here. `onShown` hears when the board has caught up with a round.
   * `person` is what to call the boxes' opponent, where that is a person. */
  constructor(game, boxes, signal, play, onShown, person = play && t("You")) {
    this.person = person;
    this.game = game;
    this.boxes = boxes;
    this.play = play;
    this.onShown = onShown;
    this.stage = new Stage(game, signal, play);
    this.story = h("ol", { class: "story", "aria-live": play ? "polite" : "off" });
    this.extras = div("row centred");
    this.element = div("round", this.stage.element, this.extras, this.story);
  }

  async set(round, lesson) {
    const key = JSON.stringify([round.moves, round.rewards, lesson.partner]);
    if (key === this.key) return;
    const grown = round.moves.length - (this.round?.moves.length ?? Infinity);
    this.key = key;
    this.round = round;
    if (this.play && grown === 2) {
      await this.stage.show(round.between[0], true);
      await sleep(DRAWING_MILLISECONDS);
    }
    if (key !== this.key) return;
    refresh(
      this.story,
      key,
      () => [round.moves.map((move) => this.line(move, lesson)), round.position.over && this.ending(round, lesson)],
    );
    this.onShown?.(round);
    await this.stage.show(
      round.position,
      !lesson.pace || this.play ? grown === 1 || (grown === 2 && Boolean(this.play)) : false,
    );
    if (key !== this.key) return;
    this.stage.allow(Boolean(this.play) && !round.position.over);
    this.stage.tell(round.position.remark);
  }

  line({ seat, move, bead: drawn }, lesson) {
    const { game, boxes } = this;
    const opponent = this.person ?? (lesson.partner === "boxes" ? t("The second set") : t("Random player"));
    return h(
      "li",
      {},
      h("strong", {}, seat === lesson.seat ? t("The boxes") : opponent),
      ": ",
      moveName(game, move),
      drawn && h(
        "span",
        { class: "muted" },
        " ",
        drawn.empty
          ? t("The box is empty, so this is a guess.")
          : [bead(drawn.colour), " ", t("drawn from “{box}”", { box: boxName(game, boxes, drawn.box) })],
      ),
      drawn?.mirrored && !drawn.empty && h("small", { class: "mirrored" }, mirroring(game, boxes, move, drawn)),
    );
  }

  ending({ position, rewards }, lesson) {
    const score = position.scores[lesson.seat];
    const change = rewards.filter(({ box }) => this.boxes[box].seat === lesson.seat).reduce(
      (sum, { beads }) => sum + beads,
      0,
    );
    return h(
      "li",
      { class: "ending" },
      score === 1 ? t("The boxes won.") : score ? t("A draw.") : t("The boxes lost."),
      " ",
      change > 0
        ? tn("They get {count} bead.", "They get {count} beads.", change)
        : change < 0
        ? tn("They lose {count} bead.", "They lose {count} beads.", -change)
        : t("No bead changes."),
    );
  }
}
