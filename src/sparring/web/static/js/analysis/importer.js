// Brings a game to the analysis board: from pasted text, or from a PDN file.

import { post } from "../api.js";
import { div, guarded, h, problemLine, put, say, stack } from "../dom.js";
import { number, t, tn } from "../i18n.js";
import { button, cancelOr, dialog, field, select } from "../parts/controls.js";
import { choiceOptions } from "../server.js";
import { isLarge, readGame, SQUARES_ON_8X8, variantText } from "./files.js";

const GAMES_AT_ONCE = 200;
const FEN = /^\W*(fen\W*)?[wbв?]\s*:[^\]\n]*\]?$/i;
export const ENCODINGS = ["cp1251", "cp866", "koi8-r", "cp1252", "utf-8"];

/** The last file of several games, with the search in it and the game that was picked. It outlasts the dialog. */
let lastFile = null;

const plain = (text) => text.toLowerCase().replaceAll("ё", "е");

/** The list of the last file's games, with `first()` for the one that the Open button means. */
function picker(pick) {
  const titles = lastFile.games.map(({ white, black, result, event, date }, at) =>
    [`${number(at + 1)}. ${white || "?"} – ${black || "?"}`, result, event, date].filter(Boolean).join(", ")
  );
  const [list, count] = [h("ul", { class: "picker" }), h("small", { role: "status" })];
  let found;
  const entry = (at) =>
    h(
      "li",
      {},
      button(titles[at], () => pick(at), { class: "quiet", "aria-current": at === lastFile.picked && "true" }),
    );

  function draw(most) {
    const words = plain(lastFile.search).split(/[\s,]+/);
    found = [...titles.keys()].filter((at) => words.every((word) => plain(titles[at]).includes(word)));
    const shown = Math.max(most, found.indexOf(lastFile.picked) + GAMES_AT_ONCE / 2);
    const more = found.length > shown && h("li", {}, button(t("Show more"), () => draw(2 * shown), { class: "quiet" }));
    put(list, found.slice(0, shown).map(entry), more);
    say(count, lastFile.search && tn("{count} game found", "{count} games found", found.length));
  }

  draw(GAMES_AT_ONCE);
  requestAnimationFrame(() => list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }));
  const oninput = ({ target }) => ((lastFile.search = target.value), draw(GAMES_AT_ONCE));
  const search = h("input", { type: "search", value: lastFile.search, oninput });
  const label = tn("Find among {count} game", "Find among {count} games", titles.length);
  return {
    elements: [lastFile.file.name && h("strong", {}, lastFile.file.name), field(label, search), count, list],
    first: () => (found.includes(lastFile.picked) ? lastFile.picked : found[0]),
  };
}

/** A FEN names no rules, so it gets those on the board if they write squares as it does. */
export function rulesOfFen(game, text) {
  const squares = text.replace(/:[wbв]|:[hf]\d+/gi, ":");
  const [lettered, numbered, large] = game.other_notations;
  if (/[a-hа-я][1-8]/i.test(squares)) return game.board.numbers.length ? lettered : game.game;
  const highest = Math.max(1, ...squares.match(/\d+/g) ?? []);
  if (highest <= game.board.numbers.length) return game.game;
  return highest <= SQUARES_ON_8X8 ? numbered : large;
}

/** Gives a sheet, or nothing if it is cancelled. */
export function importGame(game) {
  return dialog(t("Open a game or a position"), (close) => {
    const [problem, games] = [problemLine(), stack()];
    const trying = (action) => guarded((event) => (say(problem, null), action(event)), (text) => say(problem, text));
    const take = (sheet) => (sheet.game ? close(sheet) : say(problem, sheet.error));
    const variants = choiceOptions(game.settings.variant).map(([one, name]) => [variantText(game, one), name]);
    const rules = select([[null, t("As the text suggests")], ...variants], null, () => say(problem, null));
    const encodings = [[null, t("Detect it")], ...ENCODINGS.map((one) => [one, one])];
    const encoding = select(encodings, lastFile?.encoding ?? null, trying(() => latest && open(latest)));
    const read = (file, index = 0) => readGame(file, { index, rules: rules.chosen(), encoding: encoding.chosen() });
    let [listed, latest] = [null, lastFile?.file];

    async function pick(index) {
      const sheet = await read(lastFile.file, index);
      lastFile.picked = index;
      take(sheet);
    }

    function list() {
      listed = lastFile && picker((index) => trying(() => pick(index))());
      put(games, listed?.elements, lastFile?.guessed && h("small", {}, encodingNote(lastFile.guessed)));
    }

    async function open(file) {
      const sheet = await read(latest = file);
      if (sheet.games.length === 1) return take(sheet);
      lastFile = { file, games: sheet.games, search: "", encoding: encoding.chosen(), guessed: sheet.encoding };
      text.value = "";
      list();
      games.scrollIntoView({ block: "nearest" });
    }

    const text = h("textarea", {
      rows: 3,
      spellcheck: "false",
      autocapitalize: "off",
      placeholder: isLarge(game) ? "1. 32-28 19-23 2. …\nW:W31,K46:B1" : "1. c3-d4 f6-g5 2. …\nW:Wa1,Kc3:Bb8",
    });
    const onsubmit = trying(async () => {
      const typed = text.value.trim();
      if (typed && !FEN.test(typed)) return open(new Blob([typed]));
      if (typed) {
        const name = rules.chosen() ?? rulesOfFen(game, typed);
        return close({ game: name, position: (await post("/positions", { game: name, position: typed })).text });
      }
      if (listed?.first() !== undefined) return pick(listed.first());
      if (latest && !listed) return open(latest);
      say(problem, listed ? t("No game has these words. Try fewer.") : t("Paste a game, or choose a file."));
    });
    list();
    return h(
      "form",
      { class: "stack", onsubmit, oninput: () => say(problem, null) },
      field(t("Paste a FEN, a PDN game or the moves of a score sheet"), text),
      field(
        t("Or choose a PDN file"),
        h("input", { type: "file", onchange: trying(({ target }) => target.files[0] && open(target.files[0])) }),
      ),
      div("fields", field(t("Rules"), rules), field(t("Encoding"), encoding)),
      problem,
      games,
      cancelOr(close, h("button", { class: "primary" }, t("Open"))),
    );
  });
}

export const encodingNote = (encoding) =>
  t("The file is read as {encoding}. If its letters look wrong, open it with another encoding.", { encoding });
