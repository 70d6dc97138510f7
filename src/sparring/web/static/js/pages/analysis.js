// The analysis board for draughts. The game lives in this page, and in the browser's storage between visits.

import { setUpPosition } from "../analysis/editor.js";
import { EngineLines } from "../analysis/engine.js";
import { importGame, readGame } from "../analysis/importer.js";
import { drawNotation } from "../analysis/notation.js";
import { Tree } from "../analysis/tree.js";
import { get, post } from "../api.js";
import { announce, download, h, put, say, toast } from "../dom.js";
import { t } from "../i18n.js";
import { compilingNotice } from "../parts/compiling.js";
import { button, confirmed, field, iconButton, select, toggle } from "../parts/controls.js";
import { stepper } from "../parts/movelist.js";
import { Review } from "../parts/review.js";
import { Stage } from "../parts/stage.js";
import { recall, remember, THIS_TAB } from "../prefs.js";
import { choiceName, describeGame } from "../server.js";
import { chosenLevel, openTable } from "./gallery.js";

const MARKS = ["", "!", "?", "!!", "??", "!?", "?!"];
const RESULTS = ["*", "1-0", "1/2-1/2", "0-1"];

class Analysis {
  constructor(game, signal) {
    this.signal = signal;
    this.thinks = recall("engine", true);
    this.stage = new Stage(game, signal, (move) => this.play([move]));
    this.engine = new EngineLines(signal, {
      best: (move) => this.pointing || this.stage.hint(move),
      play: (moves) => this.play(moves),
    });
    this.notation = h("div", { class: "notation", tabindex: 0, role: "group", "aria-label": t("Moves") });
    this.comment = h("textarea", { rows: 2, oninput: () => this.edit({ comment: this.comment.value }) });
    this.fen = h("input", { readonly: true, onfocus: () => this.fen.select() });
    this.status = h("p", { class: "status" });
    this.heading = h("div", { class: "heading" });
    this.editing = h("div", { class: "row bottom" });
    this.tags = h("div", { class: "fields" });
    this.below = h("div", { class: "below" });
    const flip = iconButton("flip", t("Flip the board"), () => this.stage.board.flip(this.flipped = !this.flipped));
    this.element = h(
      "div",
      { class: "play analysis" },
      h("div", { class: "main" }, this.stage.element),
      h(
        "div",
        { class: "panel card" },
        this.heading,
        this.status,
        toggle(
          t("The engine's lines, with the mover's chances"),
          this.thinks,
          (on) => (remember("engine", this.thinks = on), this.select(this.node)),
        ),
        compilingNotice(signal, () => this.engine.asking),
        this.engine.element,
        this.notation,
        stepper(signal, (way) => this.step(way), flip),
        this.stage.typing((text) => this.type(text)),
        this.tools(),
      ),
      h(
        "div",
        { class: "below columns" },
        h(
          "section",
          { class: "card stack" },
          h("h2", {}, t("This move")),
          field(t("Comment"), this.comment),
          this.editing,
          field("FEN", this.fen),
        ),
        h("section", { class: "card stack" }, h("h2", {}, t("This game")), this.tags),
      ),
      this.below,
    );
    this.element.insertBefore(this.below, this.element.children[2]);
  }

  tools() {
    const replace = (find) => async () => {
      const sheet = await find();
      if (sheet) await this.load(sheet);
    };
    const setUp = async () => {
      const position = await setUpPosition(this.game, this.stage.frame);
      return position && (await this.mayReplace()) && { game: this.game.game, position };
    };
    const open = async () => {
      const sheet = await importGame(this.game.game);
      return sheet && (await this.mayReplace()) && sheet;
    };
    return h(
      "div",
      { class: "actions" },
      button(t("Open…"), replace(open)),
      button(t("Set up…"), replace(setUp)),
      button(t("New"), replace(async () => (await this.mayReplace()) && { game: this.game.game })),
      button(t("Review"), () => void this.review()),
      button(t("Play from here"), () => this.playFrom(this.node, this.stage.frame.turn)),
      button("PDN", () => this.download(), { icon: "download", "aria-label": t("Download the PDN") }),
    );
  }

  mayReplace() {
    return !this.edited ||
      confirmed(t("Your changes to this game have not been downloaded. Replace it?"), t("Replace"));
  }

  async load(sheet, path = [], edited = false) {
    const [game, start] = await Promise.all([
      describeGame(sheet.game),
      post("/positions", { game: sheet.game, position: sheet.position }),
    ]);
    this.game = game;
    this.edited = edited;
    this.offset = start.turn === 1 ? 1 : 0;
    this.tree = new Tree({ ...sheet, position: start.text });
    this.tree.root.frame = start;
    this.forgetReview();
    this.drawGame();
    await this.select(this.tree.nodeAt(path));
    if (sheet.error) this.stage.tell(`${sheet.error} ${t("The rest is kept as a comment.")}`);
  }

  drawGame() {
    const { game, tree } = this;
    const { value, choices } = game.settings.variant;
    const change = async (
      variant,
    ) => ((await this.mayReplace())
      ? this.load({ game: variant === choices[0] ? "draughts" : `draughts:variant=${variant}` })
      : this.drawGame());
    const variant = select(choices.map((one) => [one, choiceName(one)]), value, change);
    variant.ariaLabel = t("Variant");
    put(this.heading, h("h1", {}, t("Analysis")), variant);
    const tag = (name, text) => ((tree.tags[name] = text), this.edit({}));
    const names = { White: t("White"), Black: t("Black"), Event: t("Event"), Date: t("Date") };
    const results = [...new Set([...RESULTS, tree.tags.Result ?? "*"])].map((one) => [one, one]);
    put(
      this.tags,
      Object.entries(names).map(([name, label]) =>
        field(
          label,
          h("input", {
            value: tree.tags[name] ?? "",
            maxlength: 200,
            oninput: ({ target }) => tag(name, target.value),
          }),
        )
      ),
      field(t("Result"), select(results, tree.tags.Result ?? "*", (one) => tag("Result", one))),
    );
  }

  number(ply) {
    return `${this.tree.firstNumber + Math.floor((ply + this.offset) / 2)}${(ply + this.offset) % 2 ? "…" : "."}`;
  }

  /** Notes a change to the current move, or to the game. */
  edit(changes) {
    Object.assign(this.node, changes);
    this.edited = true;
    this.drawMoves();
  }

  drawMoves() {
    drawNotation(this.notation, this.tree, this.node, (ply) => this.number(ply), (node) => this.select(node));
    const kept = { sheet: this.tree.sheet(true), path: this.tree.pathTo(this.node), edited: this.edited };
    const content = JSON.stringify([kept.sheet, kept.edited]);
    remember("analysis", kept, THIS_TAB);
    if (content !== this.content) remember("analysis", kept); // Only a change may replace another tab's game.
    this.content = content;
  }

  async select(node, verdict) {
    const { stage, tree } = this;
    const forwards = node.parent && node.parent.frame === stage.frame;
    this.node = node;
    this.pointing = Boolean(verdict);
    this.engine.stop();
    this.drawMoves();
    [this.comment.value, this.fen.value] = [node.comment, node.position.split(" ")[0]];
    const prune = () => (tree.remove(node), (this.edited = true), this.forgetReview(), this.select(node.parent));
    put(
      this.editing,
      node.parent && [
        field(t("Mark"), select(MARKS.map((mark) => [mark, mark || "–"]), node.mark, (mark) => this.edit({ mark }))),
        tree.pathTo(node).some(Boolean) &&
        button(
          t("Make it the main line"),
          () => (tree.promote(node), (this.edited = true), this.forgetReview(), this.select(node)),
        ),
        button(
          t("Delete from here"),
          async () =>
            (!node.children.length || (await confirmed(t("Delete this move and all after it?"), t("Delete")))) &&
            prune(),
          { icon: "remove" },
        ),
      ],
    );
    try {
      node.frame ??= await post("/positions", { game: tree.game, position: node.parent.position, move: node.move });
    } catch (error) {
      return toast(error.message);
    }
    if (node !== this.node) return;
    await stage.show(node.frame, forwards);
    if (node !== this.node) return;
    stage.allow(true);
    say(this.status, node.frame.status);
    announce([node.move, node.comment, node.frame.status].filter(Boolean).join(". "));
    if (verdict) stage.hint(verdict.better[0], verdict.move);
    this.reviewed?.point(tree.pathTo(node).some(Boolean) ? undefined : node.ply);
    if (this.thinks) this.engine.start(tree.game, node.frame);
  }

  step(way) {
    const { node, tree } = this;
    const target =
      { first: tree.root, previous: node.parent, next: node.children[0], last: tree.lineFrom(node).at(-1) }[way];
    return target && this.select(target);
  }

  /** The moves that are legal are kept, even if a later one is not. */
  async play(moves, onPlayed) {
    let { node } = this;
    try {
      for (const move of moves) {
        const frame = await post("/positions", { game: this.tree.game, position: node.position, move });
        this.edited ||= !node.children.some((child) => child.move === frame.move);
        node = Object.assign(this.tree.add(node, frame.move, frame.text), { frame });
        onPlayed?.();
      }
    } finally {
      if (node !== this.node) await this.select(node);
    }
  }

  /** One move, or several as a score sheet has them. After a bad one, the field keeps it and the rest. */
  async type(text) {
    const bare = text.replace(/\b\d+\s*(?:\.+|…)/g, " ").replace(/\s*([-–—:×])\s*/g, "$1").trim();
    const moves = /^\S\d \S\d$/.test(bare)
      ? [bare]
      : bare.split(/[\s,;]+/).filter((word) => !/^(?:\*|[012]-0|0-[12]|1-1|1\/2-1\/2)$/.test(word));
    const input = this.element.querySelector(".typing input");
    let played = 0;
    await this.play(moves, () => (input.value = moves.slice(++played).join(" ")));
    return true;
  }

  playFrom(node, seat) {
    return openTable({
      game: this.game.game,
      position: node.position,
      seats: [0, 1].map((at) => (at === seat ? "human" : chosenLevel())),
    });
  }

  async download() {
    const { tags } = this.tree;
    const name = tags.White && tags.Black ? `${tags.White} - ${tags.Black}` : "analysis";
    download(`${name}.pdn`, await post("/pdn/write", this.tree.sheet(false)));
    this.edited = false;
    this.drawMoves();
  }

  forgetReview() {
    this.reviewing?.abort();
    this.reviewed = null;
    put(this.below);
  }

  async review() {
    const { tree, game } = this;
    const nodes = [tree.root, ...tree.lineFrom(tree.root)];
    if (nodes.length < 2) return this.stage.tell(t("Make some moves first, or open a game."));
    this.forgetReview();
    const signal = AbortSignal.any([this.signal, (this.reviewing = new AbortController()).signal]);
    const line = { game: tree.game, position: tree.root.position, moves: nodes.slice(1).map(({ move }) => move) };
    this.reviewed = new Review(game, {
      plies: line.moves.length,
      rounds: line.moves.length / 2,
      page: (first) => post("/review", { ...line, first }, signal),
      number: (ply) => this.number(ply),
      look: (
        ply,
        verdict,
      ) => (this.stage.element.scrollIntoView({ block: "nearest", behavior: "smooth" }),
        this.select(nodes[ply], verdict)),
      retry: (ply, seat) => this.playFrom(nodes[ply], seat),
    });
    put(this.below, this.reviewed.element).scrollIntoView({ block: "nearest", behavior: "smooth" });
    await this.reviewed.run((verdicts) => {
      for (const { ply, mark } of verdicts) nodes[ply + 1].verdict = mark;
      this.drawMoves();
    });
  }
}

async function linked(query) {
  if (query.has("table")) {
    return readGame(new Blob([await get(`/tables/${encodeURIComponent(query.get("table"))}/pdn`)]), "draughts");
  }
  return query.has("fen") && { game: query.get("game") ?? "draughts", position: query.get("fen") };
}

export default async function analysis({ query, signal }) {
  const page = new Analysis(await describeGame("draughts"), signal);
  const [kept, sheet] = [recall("analysis", recall("analysis"), THIS_TAB), await linked(query)];
  [page.edited, page.content] = [kept?.edited, JSON.stringify([kept?.sheet, kept?.edited])];
  if (sheet && (await page.mayReplace())) await page.load(sheet);
  else if (kept) await page.load(kept.sheet, kept.path, kept.edited);
  else await page.load({ game: "draughts" });
  history.replaceState(null, "", "/analysis");
  return page.element;
}
