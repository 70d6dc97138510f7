// Adds files of games to the library.

import { post, withQuery } from "../api.js";
import { encodingNote, ENCODINGS } from "../analysis/importer.js";
import { div, guarded, h, muted, put, stack } from "../dom.js";
import { number, t } from "../i18n.js";
import { button, dialog, field, select } from "../parts/controls.js";
import { titleOf } from "../server.js";

export function uploadDialog(game) {
  return dialog(t("Add games"), (close) => {
    const rules = select([[null, t("As the text suggests")], [game.game, titleOf(game.game)]], null);
    const encoding = select([[null, t("Detect it")], ...ENCODINGS.map((one) => [one, one])], null);
    const results = h("div", { class: "stack", role: "status" });

    async function add(file) {
      const place = stack(muted(t("Reading {name}…", file)));
      results.append(place);
      const path = withQuery("/library/files", { name: file.name, game: rules.chosen(), encoding: encoding.chosen() });
      const found = await post(path, file).catch((error) => error);
      if (!found.errors) return put(place, h("p", { class: "problem" }, `${file.name}: ${found.message}`));
      const counts = {
        name: file.name,
        added: number(found.added),
        known: number(found.duplicates),
        bad: number(found.error_count),
      };
      put(
        place,
        h("p", {}, t("{name}: {added} added, {known} there already, {bad} with errors.", counts)),
        found.encoding && muted(encodingNote(found.encoding)),
        found.errors.length > 0 && h("ul", { class: "picker problem" }, found.errors.map((text) => h("li", {}, text))),
      );
    }

    const onchange = guarded(async ({ target }) => {
      for (const file of [...target.files]) await add(file);
      target.value = "";
    });
    return stack(
      div("fields", field(t("Rules"), rules), field(t("Encoding"), encoding)),
      field(
        t("Files of games"),
        h("input", { type: "file", multiple: true, onchange }),
        t("Up to 8 MB each. For larger ones, run: sparring library add"),
      ),
      results,
      div("row end", button(t("Close"), () => close())),
    );
  });
}
