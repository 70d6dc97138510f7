// Brings a game to the analysis board: from pasted text, or from a PDN file.

import { post } from "../api.js";
import { guarded, h, put, say } from "../dom.js";
import { number, t, tn } from "../i18n.js";
import { button, dialog, field, select } from "../parts/controls.js";
import { choiceName } from "../server.js";
import { readGame, variantText } from "./files.js";

const GAMES_AT_ONCE = 200;
const FEN = /^\W*(fen\W*)?[wbв?]\s*:[^\]\n]*\]?$/i;
const ENCODINGS = ["cp1251", "cp866", "koi8-r", "cp1252", "utf-8"];

/** The last file of several games, with the search in it and the game that was picked. It outlasts the dialog. */
let shelf = null;

const plain = (text) => text.toLowerCase().replaceAll("ё", "е");

/** The list of the shelf's games, with `first()` for the one that the Open button means. */
function picker(pick) {
  const titles = shelf.games.map(({ white, black, result, event, date }, at) =>
    [`${number(at + 1)}. ${white || "?"} – ${black || "?"}`, result, event, date].filter(Boolean).join(", ")
  );
  const [list, count] = [h("ul", { class: "picker" }), h("small", { role: "status" })];
  let found;
  const entry = (at) =>
    h("li", {}, button(titles[at], () => pick(at), { class: "quiet", "aria-current": at === shelf.picked && "true" }));

  function draw(most) {
    const words = plain(shelf.search).split(/[\s,]+/);
    found = [...titles.keys()].filter((at) => words.every((word) => plain(titles[at]).includes(word)));
    const shown = Math.max(most, found.indexOf(shelf.picked) + GAMES_AT_ONCE / 2);
    const more = found.length > shown && h("li", {}, button(t("Show more"), () => draw(2 * shown), { class: "quiet" }));
    put(list, found.slice(0, shown).map(entry), more);
    say(count, shelf.search && tn("{count} game found", "{count} games found", found.length));
  }

  draw(GAMES_AT_ONCE);
  requestAnimationFrame(() => list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }));
  const oninput = ({ target }) => ((shelf.search = target.value), draw(GAMES_AT_ONCE));
  const search = h("input", { type: "search", value: shelf.search, oninput });
  const label = tn("Find among {count} game", "Find among {count} games", titles.length);
  return {
    elements: [shelf.file.name && h("strong", {}, shelf.file.name), field(label, search), count, list],
    first: () => (found.includes(shelf.picked) ? shelf.picked : found[0]),
  };
}

/** A FEN names no rules, so it gets those on the board if they write squares as it does. */
function rulesOfFen(game, text) {
  const numeric = !/[a-hа-я][1-8]/i.test(text.replace(/:[wbв]|:[hf]\d+/gi, ":"));
  return numeric === game.board.numbers.length > 0 ? game.game : variantText(numeric ? "english" : "russian");
}

/** Gives a sheet, or nothing if it is cancelled. */
export function importGame(game) {
  return dialog(t("Open a game or a position"), (close) => {
    const [problem, games] = [h("p", { class: "problem", role: "alert" }), h("div", { class: "stack" })];
    const trying = (action) => guarded((event) => (say(problem, null), action(event)), (text) => say(problem, text));
    const take = (sheet) => (sheet.game ? close(sheet) : say(problem, sheet.error));
    const variants = game.settings.variant.choices.map((one) => [variantText(one), choiceName(one)]);
    const rules = select([[null, t("As the text suggests")], ...variants], null, () => say(problem, null));
    const encodings = [[null, t("Detect it")], ...ENCODINGS.map((one) => [one, one])];
    const encoding = select(encodings, shelf?.encoding ?? null, trying(() => latest && open(latest)));
    const read = (file, index = 0) => readGame(file, { index, rules: rules.chosen(), encoding: encoding.chosen() });
    let [listed, latest] = [null, shelf?.file];

    async function pick(index) {
      const sheet = await read(shelf.file, index);
      shelf.picked = index;
      take(sheet);
    }

    function list() {
      listed = shelf && picker((index) => trying(() => pick(index))());
      put(games, listed?.elements, shelf?.guessed && h("small", {}, encodingNote(shelf.guessed)));
    }

    async function open(file) {
      const sheet = await read(latest = file);
      if (sheet.games.length === 1) return take(sheet);
      shelf = { file, games: sheet.games, search: "", encoding: encoding.chosen(), guessed: sheet.encoding };
      text.value = "";
      list();
      games.scrollIntoView({ block: "nearest" });
    }

    const text = h("textarea", {
      rows: 3,
      spellcheck: "false",
      autocapitalize: "off",
      placeholder: "1. c3-d4 f6-g5 2. …\nW:Wa1,Kc3:Bb8",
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
      h("div", { class: "fields" }, field(t("Rules"), rules), field(t("Encoding"), encoding)),
      problem,
      games,
      h("div", { class: "row end" }, button(t("Cancel"), () => close()), h("button", { class: "primary" }, t("Open"))),
    );
  });
}

export const encodingNote = (encoding) =>
  t("The file is read as {encoding}. If its letters look wrong, open it with another encoding.", { encoding });
