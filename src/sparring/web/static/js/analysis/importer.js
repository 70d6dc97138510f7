// Brings a game to the analysis board: from pasted text, or from a PDN file.

import { post } from "../api.js";
import { guarded, h, put, say } from "../dom.js";
import { number, t, tn } from "../i18n.js";
import { button, dialog, field } from "../parts/controls.js";

const GAMES_SHOWN = 200;
const FEN = /^\W*(fen\W*)?[wbв?]\s*:[^\n]*$/i;

export function readGame(file, rules, index = 0) {
  return post(`/pdn/read?number=${index + 1}${rules === "draughts" ? "" : `&game=${encodeURIComponent(rules)}`}`, file);
}

function picker(games, pick) {
  const titles = games.map(({ white, black, result, event, date }, at) =>
    [`${number(at + 1)}. ${white || "?"} – ${black || "?"}`, result, event, date].filter(Boolean).join(", ")
  );
  const list = h("ul", { class: "picker" });
  const draw = (words) =>
    put(
      list,
      [...titles.entries()].filter(([, title]) => title.toLowerCase().includes(words.toLowerCase()))
        .slice(0, GAMES_SHOWN).map(([at, title]) =>
          h("li", {}, h("button", { type: "button", class: "quiet", onclick: pick(at) }, title))
        ),
    );
  draw("");
  const search = h("input", {
    type: "search",
    oninput: () => draw(search.value),
    onkeydown: (event) => event.key === "Enter" && event.preventDefault(),
  });
  return [field(tn("Find among {count} game", "Find among {count} games", games.length), search), list];
}

/** Gives a sheet, or nothing if it is cancelled. */
export function importGame(rules) {
  return dialog(t("Open a game or a position"), (close) => {
    const [problem, games] = [h("p", { class: "problem", role: "alert" }), h("div", { class: "stack" })];
    const trying = (action) => guarded((event) => (say(problem, null), action(event)), (text) => say(problem, text));
    const take = (sheet) => (sheet.game ? close(sheet) : say(problem, sheet.error));

    async function open(file) {
      put(games);
      const sheet = await readGame(file, rules);
      if (sheet.games.length === 1) return take(sheet);
      put(games, picker(sheet.games, (at) => trying(async () => take(await readGame(file, rules, at)))));
    }

    const text = h("textarea", {
      rows: 5,
      spellcheck: "false",
      autocapitalize: "off",
      placeholder: "1. c3-d4 f6-g5 2. …\nW:Wa1,Kc3:Bb8",
    });
    const onsubmit = trying(async () => {
      if (!FEN.test(text.value.trim())) return open(new Blob([text.value]));
      close({ game: rules, position: (await post("/positions", { game: rules, position: text.value })).text });
    });
    return h(
      "form",
      { class: "stack", onsubmit },
      field(t("Paste a FEN, a PDN game or the moves of a score sheet"), text),
      field(
        t("Or choose a PDN file"),
        h("input", { type: "file", onchange: trying(({ target }) => target.files[0] && open(target.files[0])) }),
      ),
      problem,
      games,
      h("div", { class: "row end" }, button(t("Cancel"), () => close()), h("button", { class: "primary" }, t("Open"))),
    );
  });
}
