// The analysis board for draughts. The game lives in this page and in the browser's storage, until it is saved.

import { Annotating } from "../analysis/annotating.js";
import { setUpPosition } from "../analysis/editor.js";
import { EngineLines } from "../analysis/engine.js";
import { downloadGame, isLarge, readEntry, readTable, underRules, variantText } from "../analysis/files.js";
import { encodingNote, importGame, rulesOfFen } from "../analysis/importer.js";
import { drawNotation } from "../analysis/notation.js";
import { PhotoReader } from "../analysis/photo.js";
import { playFrom } from "../analysis/playing.js";
import { Tree } from "../analysis/tree.js";
import { post } from "../api.js";
import { Explorer } from "../club/explorer.js";
import { problemDialog } from "../club/tools.js";
import { announce, anySignal, div, guarded, h, noticeLine, put, say, toast } from "../dom.js";
import { t } from "../i18n.js";
import { compilingNotice } from "../parts/compiling.js";
import { button, confirmed, iconButton, select, toggle } from "../parts/controls.js";
import { stepper } from "../parts/movelist.js";
import { keptReview, Review, withVerdicts } from "../parts/review.js";
import { moveName, Stage } from "../parts/stage.js";
import { recall, remember, THIS_TAB } from "../prefs.js";
import { allGames, choiceOptions, describeGame } from "../server.js";

class Analysis {
  constructor(signal) {
    this.signal = signal;
    this.thinks = recall("engine", true);
    this.engine = new EngineLines(signal, {
      best: (move) => this.pointing || this.stage.hint(move),
      play: ([move]) => this.play(move),
    });
    this.annotating = new Annotating({
      edited: () => ((this.edited = true), this.drawMoves()),
      rearranged: (node) => ((this.edited = true), this.forgetReview(), this.select(node)),
    });
    this.explorer = new Explorer(signal, {
      play: (move) => this.play(move),
      open: (entry) => this.openEntry(entry),
    });
    this.notation = h("div", { class: "notation", tabindex: 0, role: "group", "aria-label": t("Moves") });
    this.main = div("main");
    this.typing = h("div");
    this.status = h("p", { class: "status" });
    this.heading = div("heading");
    this.notice = noticeLine();
    this.below = div("below");
    const flip = iconButton("flip", t("Flip the board"), () => this.stage.board.flip(this.flipped = !this.flipped));
    this.element = div(
      "play analysis",
      this.main,
      div(
        "panel card",
        this.heading,
        this.status,
        this.notice,
        toggle(
          t("The engine's lines, with the mover's chances"),
          this.thinks,
          (on) => (remember("engine", this.thinks = on), this.select(this.node)),
        ),
        compilingNotice(signal, () => this.engine.asking),
        this.engine.element,
        this.notation,
        stepper(signal, (way) => this.step(way), flip),
        this.typing,
        this.tools(),
      ),
      this.below,
      h(
        "section",
        { class: "below card stack" },
        h("h2", {}, t("This position in the library")),
        div("columns sidebar", this.explorer.moves, this.explorer.games),
      ),
      this.annotating.element,
    );
  }

  tools() {
    let loading; // A click that comes while a game is being opened is meant for that game.
    const replace = (find) => async () => {
      const sheet = await find();
      if (!sheet || !(await this.mayReplace())) return;
      const done = this.load({ sheet });
      loading = done.catch(() => {});
      await done;
      scrollTo(0, 0);
    };
    const onceLoaded = (act) => async () => (await loading, act());
    const setUp = async () => {
      const position = await setUpPosition(this.game, this.stage.frame);
      return position && { game: this.game.game, position };
    };
    const photos = new PhotoReader(this.signal, (file) => guarded(replace(() => photos.read(this.game, file)))());
    return div(
      "actions",
      button(t("Open…"), replace(() => importGame(this.game))),
      button(t("Set up…"), replace(setUp)),
      button(t("Photo…"), replace(() => photos.read(this.game)), { icon: "camera" }),
      button(t("New"), replace(() => ({ game: this.game.game }))),
      button(t("Review"), onceLoaded(() => void this.review())),
      button(t("Play from here"), onceLoaded(() => playFrom(this.game, this.node.position, this.stage.frame.turn))),
      button(t("Check a problem…"), onceLoaded(() => problemDialog(this.game, this.stage.frame.shown))),
      button(t("Save"), onceLoaded(() => this.save()), { title: t("Save it in the library") }),
      button("PDN", onceLoaded(() => this.download()), { icon: "download", "aria-label": t("Download the PDN") }),
    );
  }

  mayReplace() {
    return !this.edited ||
      confirmed(t("Your changes to this game have not been saved. Replace it?"), t("Replace"));
  }

  async load({ sheet, path = [], edited = false, review = null, saved = null }) {
    const [game, start] = await Promise.all([
      describeGame(sheet.game),
      post("/positions", { game: sheet.game, position: sheet.position }),
    ]);
    if (game.game !== this.game?.game) this.setStage(game);
    this.game = game;
    this.edited = edited;
    this.saved = saved;
    this.tree = new Tree({ ...sheet, position: start.text });
    this.tree.root.frame = start;
    this.forgetReview();
    this.drawGame();
    const doubt = sheet.doubt && t("The file does not name its rules. If they are not these, choose them above.");
    say(this.notice, [doubt, sheet.encoding && encodingNote(sheet.encoding)].filter(Boolean).join(" "));
    await this.select(this.tree.nodeAt(path));
    if (sheet.error) this.stage.tell(`${sheet.error} ${t("The rest is kept as a comment.")}`);
    if (review) this.review(review);
  }

  /** Each variant has its own names for the squares. */
  setStage(game) {
    this.staging?.abort();
    this.staging = new AbortController();
    this.stage = new Stage(game, anySignal([this.signal, this.staging.signal]), (move) => this.play(move));
    this.stage.board.flip(Boolean(this.flipped));
    put(this.main, this.stage.element);
    put(this.typing, this.stage.typing((text) => this.type(text)));
  }

  drawGame() {
    const setting = this.game.settings.variant;
    const change = guarded(() => this.changeVariant(variant.chosen()).finally(() => this.drawGame()));
    const variant = select(choiceOptions(setting), setting.value, () => change());
    variant.setAttribute("aria-label", t("Variant"));
    put(this.heading, h("h1", {}, t("Analysis")), variant);
    this.annotating.showGame(this.tree, this.game);
  }

  /** On the same board, the position and the moves stay. If the other rules forbid some, the person is asked first. */
  async changeVariant(variant) {
    const { tree, edited } = this;
    const other = await describeGame(variantText(this.game, variant));
    if (isLarge(other) !== isLarge(this.game)) {
      return (await this.mayReplace()) && this.load({ sheet: { game: other.game } });
    }
    const sheet = await underRules(tree, other.game);
    if (!sheet.game) throw new Error(sheet.error);
    const question = t("Under these rules the game cannot be played to its end. Change them?");
    const detail = `${sheet.error} ${t("The rest is kept as a comment.")}`;
    if (sheet.error && !(await confirmed(question, t("Change the rules"), detail))) return;
    if (new Tree(sheet).opener(other) !== tree.opener(this.game) && sheet.tags.Result) {
      sheet.tags.Result = sheet.tags.Result.split("-").reverse().join("-"); // It names the side that opens first.
    }
    await this.load({ sheet, path: tree.pathTo(this.node), edited, saved: this.saved });
  }

  drawMoves() {
    const { tree, game, node: current } = this;
    const line = tree.lineFrom(tree.root);
    const marks = new Map(this.progress?.verdicts.map(({ ply, mark }) => [line[ply], mark]));
    const view = { game, current, select: (node) => this.select(node), verdict: (node) => marks.get(node) };
    drawNotation(this.notation, tree, view);
    const kept = {
      sheet: tree.sheet(true),
      path: tree.pathTo(current),
      edited: this.edited,
      review: this.progress,
      saved: this.saved,
    };
    const content = JSON.stringify([kept.sheet, kept.edited]);
    remember("analysis", kept, THIS_TAB);
    if (content !== this.content) remember("analysis", kept); // Only a change may replace another tab's game.
    this.content = content;
  }

  async select(node, verdict) {
    const { stage, tree, game } = this;
    const forwards = node.parent && node.parent.frame === stage.frame;
    this.node = node;
    this.pointing = Boolean(verdict);
    this.engine.stop();
    this.drawMoves();
    this.annotating.showMove(tree, node);
    try {
      node.frame ??= await post("/positions", { game: tree.game, position: node.parent.position, move: node.move });
    } catch (error) {
      return toast(error.message);
    }
    if (node !== this.node) return;
    this.annotating.fen.value = node.frame.shown;
    await stage.show(node.frame, forwards);
    if (node !== this.node) return;
    stage.allow(true);
    say(this.status, node.frame.status);
    announce([node.move && moveName(game, node.move), node.comment, node.frame.status].filter(Boolean).join(". "));
    if (verdict) stage.hint(verdict.better[0], verdict.move);
    this.reviewed?.point(tree.pathTo(node).some(Boolean) ? undefined : node.ply);
    void this.explorer.show(game, { position: node.frame.text });
    if (this.thinks) this.engine.start(game, node.frame);
  }

  step(way) {
    const { node, tree } = this;
    const target =
      { first: tree.root, previous: node.parent, next: node.children[0], last: tree.lineFrom(node).at(-1) }[way];
    return target && this.select(target);
  }

  async play(move) {
    const { node, tree } = this;
    const frame = await post("/positions", { game: tree.game, position: node.position, move });
    this.edited ||= !node.children.some((child) => child.move === frame.move);
    await this.select(Object.assign(tree.add(node, { move: frame.move, position: frame.text }), { frame }));
  }

  /** One move, or several as a score sheet has them. After a bad one, the field keeps it and the rest. */
  async type(text) {
    const { node, tree } = this;
    const { moves, result, rest, error } = await post("/lines", { game: tree.game, position: node.position, text });
    const before = JSON.stringify(tree.sheet(false));
    const last = moves.reduce((parent, move) => tree.add(parent, move), node);
    if (result) tree.tags.Result = result;
    this.edited ||= before !== JSON.stringify(tree.sheet(false));
    this.annotating.showGame(tree, this.game);
    await this.select(last);
    this.typing.querySelector("input").value = rest;
    if (error) throw new Error(error);
    return !rest;
  }

  async download() {
    const { tags } = this.tree;
    const name = tags.White && tags.Black ? `${tags.White} - ${tags.Black}` : "analysis";
    await downloadGame(this.tree, this.progress, name);
    this.edited = false;
    this.drawMoves();
  }

  /** With the review's marks and better lines. */
  async save() {
    const sheet = withVerdicts(this.tree.sheet(false), this.progress?.verdicts ?? []);
    this.saved = (await post("/library/analyses", { ...sheet, replaces: this.saved })).id;
    this.edited = false;
    toast(t("The game is saved in the library."), "good");
    await this.select(this.node);
  }

  /** At the position that is on the board. */
  async openEntry({ id }) {
    const [found, board] = [await readEntry(id), (text) => text.split(" ")[0]];
    const plies = 1 + found.sheet.moves.findIndex(({ position }) => board(position) === board(this.node.position));
    if (!(await this.mayReplace())) return;
    await this.load({ ...found, path: Array(plies).fill(0) });
    scrollTo(0, 0);
  }

  forgetReview() {
    this.reviewing?.abort();
    this.reviewed = this.progress = null;
    put(this.below);
  }

  /** `kept` is the progress of an earlier one. */
  async review(kept = null) {
    const { tree, game } = this;
    const nodes = [tree.root, ...tree.lineFrom(tree.root)];
    if (nodes.length < 2) return this.stage.tell(t("Make some moves first, or open a game."));
    this.forgetReview();
    const signal = anySignal([this.signal, (this.reviewing = new AbortController()).signal]);
    const line = { game: tree.game, position: tree.root.position, moves: nodes.slice(1).map(({ move }) => move) };
    const reveal = (element) => element.scrollIntoView({ block: "nearest", behavior: "smooth" });
    this.reviewed = new Review(game, {
      kept,
      plies: line.moves.length,
      rounds: line.moves.length / 2,
      page: (first) => post("/review", { ...line, first }, signal),
      number: (ply) => tree.number(game, ply),
      look: (ply, verdict) => (reveal(this.stage.element), this.select(nodes[ply], verdict)),
      retry: (ply, seat) => playFrom(game, nodes[ply].position, seat),
    });
    put(this.below, this.reviewed.element);
    if (!kept) reveal(this.below);
    await this.reviewed.run((progress) => ((this.progress = progress), this.drawMoves()));
  }
}

async function linked(query, usual) {
  const table = query.get("table");
  if (table) return { sheet: await readTable(table), review: keptReview(table) };
  if (query.has("library")) return readEntry(query.get("library"));
  if (!query.has("fen")) return null;
  const [position, large] = [query.get("fen"), usual.other_notations.at(-1)];
  return {
    sheet: { game: query.get("game") ?? (rulesOfFen(usual, position) === large ? large : usual.name), position },
  };
}

export default async function analysis({ query, signal }) {
  const page = new Analysis(signal);
  const usual = (await allGames()).find((game) => game.scoresheets);
  const [kept, given] = [recall("analysis", recall("analysis"), THIS_TAB), await linked(query, usual)];
  [page.edited, page.content] = [kept?.edited, JSON.stringify([kept?.sheet, kept?.edited])];
  await page.load(given && (await page.mayReplace()) ? given : kept ?? { sheet: { game: usual.name } });
  history.replaceState(null, "", "/analysis");
  return page.element;
}
