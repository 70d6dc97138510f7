// The review of a game: a graph of the chances, and the turning points.

import { h, put, row, say } from "../dom.js";
import { compact, percent, t } from "../i18n.js";
import { recall, THIS_TAB } from "../prefs.js";
import { Chart } from "./chart.js";
import { button } from "./controls.js";
import { MARK_CLASSES } from "./movelist.js";
import { moveName, valueText } from "./stage.js";

const [MOST_SHOWN, BETTER_PLIES] = [6, 8];

/** The progress of this tab's review of a table. */
export const keptReview = (table) => recall(`review.${table}`, null, THIS_TAB);

/** A game of draughts for download, with the marks that its moves lack and the better lines as variations. */
export function withVerdicts(sheet, verdicts) {
  const moves = [...sheet.moves];
  for (const { ply, move, mark, better } of verdicts.filter((one) => one.mark)) {
    const written = moves[ply];
    if (written?.move !== move) continue;
    const marked = written.mark || written.glyphs.some((glyph) => glyph >= 1 && glyph <= 6);
    const known = written.variations.some(([first]) => first.move === better[0]);
    const line = better.slice(0, BETTER_PLIES).map((one) => ({ move: one }));
    moves[ply] = {
      ...written,
      mark: marked ? written.mark : mark,
      variations: [...written.variations, ...(known ? [] : [line])],
    };
  }
  return { ...sheet, moves };
}

/**
 * `source` has `plies`, and `rounds` as its moves are numbered; `page(first)`, which fetches verdicts; `number(ply)`;
 * `look(ply, verdict)`, which shows a position; and `retry(ply, seat)`. It may have `scores` if the game was played
 * out; `mine`, the seats of interest; and `kept`, the progress of an earlier review to go on from.
 */
export class Review {
  constructor(game, source) {
    this.game = game;
    this.source = source;
    this.verdicts = source.kept?.verdicts ?? [];
    this.next = source.kept ? source.kept.next : 0;
    this.scale = source.rounds / source.plies || 1;
    this.chart = new Chart({
      label: t("The chances over the game"),
      xLabel: t("Move"),
      height: 200,
      yText: game.shares_point ? percent : compact,
      yRange: game.shares_point ? [0, 1] : null,
      onPick: (move) => source.look(Math.round(move / this.scale)),
    });
    this.progress = h("p", { class: "muted", role: "status" });
    this.list = h("ol", { class: "turning-points" });
    const parts = [this.chart.element, h("h3", {}, t("Turning points")), this.progress, this.list];
    this.element = h("section", { class: "card review" }, h("h2", {}, t("Review")), parts);
  }

  /** `onPage` gets the progress: the `verdicts` so far, and the `next` ply or null. */
  async run(onPage) {
    say(this.progress, t("The coach is looking at the game…"));
    try {
      for (;;) {
        this.draw();
        onPage({ verdicts: this.verdicts, next: this.next });
        if (this.next === null) break;
        const page = await this.source.page(this.next);
        this.verdicts.push(...page.moves);
        this.next = page.next;
      }
      say(this.progress, this.list.children.length ? null : t("No move threw much away."));
    } catch (error) {
      say(this.progress, error.message);
    }
  }

  series() {
    const { game, verdicts, source } = this;
    const last = (
      seat,
    ) => (source.scores && verdicts.at(-1)?.ply >= source.plies - 3 ? [[source.plies, source.scores[seat]]] : []);
    if (game.seats.length === 2 && game.shares_point) {
      const points = verdicts.map(({ ply, seat, best }) => [ply, seat ? 1 - best : best]);
      return [{ name: t("Chances of {seat}", { seat: game.seats[0].name }), points: [...points, ...last(0)] }];
    }
    return game.seats.slice(0, game.has_winners ? undefined : 1).map(({ name }, seat) => ({
      name: game.shares_point
        ? t("Chances of {seat}", { seat: name })
        : t("Final score that {seat} can expect", { seat: name }),
      points: [...verdicts.filter((one) => one.seat === seat).map(({ ply, best }) => [ply, best]), ...last(seat)],
    }));
  }

  /** The worst slips, those of the person's own seats first. */
  turningPoints() {
    const weight = (one) => (this.source.mine?.includes(one.seat) ? 1e12 : 0) + one.best - one.value;
    const marked = this.verdicts.filter((one) => one.mark).sort((one, other) => weight(other) - weight(one));
    const gifts = marked.slice(MOST_SHOWN).filter((one) => one.given_away).slice(0, MOST_SHOWN / 2);
    return [...marked.slice(0, MOST_SHOWN), ...gifts].sort((one, other) => one.ply - other.ply);
  }

  point(cursor) {
    this.cursor = cursor;
    const series = this.series();
    const marks = this.turningPoints().flatMap(({ ply, seat, mark }) => {
      const point = series[series.length > 1 ? seat : 0]?.points.find(([x]) => x === ply);
      return point ? [{ x: ply * this.scale, y: point[1], kind: MARK_CLASSES[mark] }] : [];
    });
    const scaled = series.map(({ name, points }) => ({ name, points: points.map(([x, y]) => [x * this.scale, y]) }));
    this.chart.update(scaled, { marks, cursor: cursor * this.scale, xMax: this.source.rounds });
  }

  draw() {
    this.point(this.cursor);
    put(this.list, this.turningPoints().map((one) => this.entry(one)));
  }

  entry(verdict) {
    const { game, source } = this;
    const { ply, seat, move, mark, outcomes } = verdict;
    const worth = (outcome, value) => (outcome ? t("“{label}”", { label: outcome }) : valueText(game, value));
    const played = `${source.number(ply)} ${moveName(game, move)}${mark}`;
    const facts = {
      seat: game.seats[seat].name,
      best: worth(outcomes[1], verdict.best),
      value: worth(outcomes[0], verdict.value),
      better: moveName(game, verdict.better[0]),
    };
    const text = verdict.given_away
      ? t("{seat} was losing already, and gave material away. Better was {better}.", facts)
      : t("{seat}: from {best} to {value}. Better was {better}.", facts);
    const show = button(t("Show"), () => source.look(ply, verdict));
    const retry = button(t("Try this position again"), () => source.retry(ply, seat));
    return h("li", {}, h("p", {}, h("strong", { class: MARK_CLASSES[mark] }, played), " ", text), row(show, retry));
  }
}
