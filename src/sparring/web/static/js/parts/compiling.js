// Says what the server is compiling, while something is waited for.

import { guarded, noticeLine, say } from "../dom.js";
import { t } from "../i18n.js";
import { refreshStatus, status, titleOf } from "../server.js";

/** It asks once a second for as long as `waiting()` holds. With `ahead`, it also tells of the work done in advance. */
export function compilingNotice(signal, waiting, ahead = false) {
  const element = noticeLine();
  const draw = () =>
    say(
      element,
      status.compiling ?? (ahead && status.preparing
        ? t("Compiling the opponents for {game}, the first time only. You can play already.", {
          game: titleOf(status.preparing),
        })
        : null),
    );
  // One request at a time, or over a lost link they would take all the connections that a browser allows.
  const ask = guarded(() => refreshStatus().then(draw), () => {});
  const timer = setInterval(() => (waiting() ? ask() : say(element, null)), 1000);
  signal.addEventListener("abort", () => clearInterval(timer));
  return element;
}
