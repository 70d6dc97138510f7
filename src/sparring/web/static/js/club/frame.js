// What the club's pages share: their tabs, and the choice of a game.

import { div, h, sleep } from "../dom.js";
import { t } from "../i18n.js";
import { select, signInLink } from "../parts/controls.js";
import { recall, remember } from "../prefs.js";
import { go } from "../router.js";
import { allGames, choiceOptions, describeGame, status, titleOf } from "../server.js";

export function clubPage(current, ...content) {
  const tabs = [
    ["/puzzles", t("Puzzles")],
    ["/endings", t("Endings")],
    ["/library", t("Library")],
    (status.teacher || status.pupil) && ["/tournaments", t("Tournaments")],
    status.teacher && ["/pupils", t("Pupils")],
    status.pupil && [`/pupils/${status.pupil.id}`, t("My progress")],
  ].filter(Boolean);
  const links = tabs.map(([href, text]) => h("a", { href, "aria-current": href.startsWith(current) && "page" }, text));
  const bar = h("nav", { class: "tabs", "aria-label": t("Club") }, links, !status.pupil && signInLink(t("Sign in")));
  return div("stack club", bar, content);
}

/** Each game that `suits`, in each of its variants, for `select`. Those with scoresheets come first. */
export async function gameOptions(suits = (game) => game.coached) {
  const games = (await allGames()).filter(suits).sort((one, other) =>
    Number(other.scoresheets) - Number(one.scoresheets)
  );
  return games.flatMap(({ game, name, title, settings: { variant } }) =>
    variant
      ? choiceOptions(variant).map((
        [one, label],
      ) => [one === variant.value ? game : `${name}:variant=${one}`, `${title} (${label})`])
      : [[game, title]]
  );
}

/** The game that the address names, or else the last one. Choosing another opens the page again. */
export async function chosenGame(query, suits) {
  const options = await gameOptions(suits);
  const last = options.find(([name]) => name === recall("club"));
  const game = await describeGame(query.get("game") ?? (last ?? options[0])[0]);
  if (!options.some(([name]) => name === game.game)) options.push([game.game, titleOf(game.game)]);
  const menu = select(options, game.game, (name) => (remember("club", name), go(gameAddress(location.pathname, name))));
  menu.setAttribute("aria-label", t("Game"));
  return { game, menu };
}

export const gameAddress = (path, game) => `${path}?game=${encodeURIComponent(game)}`;

export const analysisAddress = (game, position) =>
  `${gameAddress("/analysis", game)}&fen=${encodeURIComponent(position)}`;

/** Shows positions in turn, slowly enough to follow. It stops early once `wanted()` is false. */
export async function playOut(stage, frames, pause, wanted = () => true) {
  for (const [at, frame] of frames.entries()) {
    if (at) await sleep(pause);
    if (!wanted()) return;
    await stage.show(frame, true);
  }
}
