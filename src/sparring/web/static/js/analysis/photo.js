// Brings a position to the analysis board from a picture: one that is taken, chosen, pasted or dropped.

import { post, withQuery } from "../api.js";
import { div, h, muted, problemLine, say, sleep, stack, within } from "../dom.js";
import { t } from "../i18n.js";
import { button, cancelOr, dialog } from "../parts/controls.js";
import { describeGame } from "../server.js";
import { checkReading } from "./checking.js";
import { shrink } from "./shrink.js";

const [BUSY, TRIES, RETRY_MILLISECONDS] = [429, 20, 1000];
const touch = matchMedia("(any-pointer: coarse)");

/** A whole class may send pictures at once, so this waits for its turn. */
async function reading(jpeg, query, signal) {
  for (let tries = 1;; tries++) {
    try {
      return await post(withQuery("/photos", query), jpeg, signal);
    } catch (error) {
      if (error.status !== BUSY || tries === TRIES) throw error;
      await sleep(RETRY_MILLISECONDS);
    }
  }
}

/** A file input reaches a phone's camera on plain HTTP too. Without `capture`, some phones offer only their gallery. */
function fileButton(text, take, { capture = null, ...options }) {
  const onchange = () => {
    if (input.files[0]) take(input.files[0]);
    input.value = "";
  };
  const input = h("input", { type: "file", accept: "image/*", capture, hidden: true, onchange });
  return [button(text, () => input.click(), options), input];
}

export class PhotoReader {
  /** `onFile` gets a file that is pasted or dropped on the page while no dialog is open. */
  constructor(signal, onFile) {
    this.take = null;
    const taker = () => this.take ?? (document.querySelector("dialog[open]") ? null : onFile);
    const offer = (event, file) => {
      if (!file || !taker()) return;
      event.preventDefault();
      taker()(file);
    };
    document.addEventListener("paste", (event) => {
      const { files, types } = event.clipboardData; // A word processor copies text with a picture of it.
      if (!(within(event, "input, textarea") && types.includes("text/plain"))) offer(event, files[0]);
    }, { signal });
    document.addEventListener("dragover", (event) => {
      if (taker() && event.dataTransfer.types.includes("Files")) event.preventDefault();
    }, { signal });
    document.addEventListener("drop", (event) => offer(event, event.dataTransfer.files[0]), { signal });
  }

  /** Gives a sheet, or nothing if it is cancelled. */
  async read(game, file = null) {
    const found = await this.ask(game, file);
    if (!found) return;
    const { picture, seen, rules } = found;
    const reread = (white) => reading(picture.jpeg, { game: rules.game, white });
    const position = await checkReading(rules, picture, seen, { reread, switched: rules.game !== game.game });
    return position && { game: rules.game, position };
  }

  /** Stays open until some picture shows a board. A later picture takes the place of one that is being read. */
  async ask(game, first) {
    let asking = new AbortController();
    const found = await dialog(t("A position from a picture"), (close) => {
      const [problem, progress] = [problemLine(), h("p", { role: "status" })];
      const take = this.take = async (file) => {
        asking.abort();
        const { signal } = asking = new AbortController();
        say(problem, null);
        say(progress, t("Reading the picture…"));
        try {
          const picture = await shrink(file);
          const seen = await reading(picture.jpeg, { game: game.game }, signal);
          close({ picture, seen, rules: await describeGame(seen.game) });
        } catch (error) {
          if (signal.aborted) return;
          say(progress, null);
          say(problem, error.message);
        }
      };
      if (first) take(first);
      return stack(
        h("p", {}, t("Show the whole board or diagram, from above and in even light. You can correct what is read.")),
        div(
          "actions",
          touch.matches &&
            fileButton(t("Take a photo"), take, { capture: "environment", icon: "camera", class: "primary" }),
          fileButton(t("Choose a picture"), take, { class: touch.matches ? null : "primary" }),
        ),
        !touch.matches && muted(t("You can also paste a picture, or drop one on the page.")),
        progress,
        problem,
        cancelOr(close),
      );
    });
    asking.abort();
    this.take = null;
    return found;
  }
}
