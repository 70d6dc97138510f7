// Shows a picture beside the position that was read in it, for a person to correct.

import { div, noticeLine, s, say, stack } from "../dom.js";
import { t } from "../i18n.js";
import { dialog, field, select } from "../parts/controls.js";
import { titleOf } from "../server.js";
import { Editor } from "./editor.js";

const MARGIN = 0.06; // Of the picture that is shown around the board, as a share of the board.

function cropped(href, { width, height }, corners) {
  const [[x, across], [y, down]] = [width, height].map((most, axis) => {
    const [low, high] = [Math.min, Math.max].map((end) => end(...corners.map((corner) => corner[axis])));
    const from = Math.max(0, low - MARGIN * (high - low));
    return [from, Math.min(most, high + MARGIN * (high - low)) - from];
  });
  const attributes = { class: "photo", role: "img", "aria-label": t("Your picture") };
  return s("svg", { ...attributes, viewBox: `${x} ${y} ${across} ${down}` }, s("image", { href, width, height }));
}

/** Gives the position's text, or nothing if it is cancelled. `reread` gives the reading for White at another edge, and
 * `switched` says that these are not the rules that were on the board. */
export async function checkReading(game, picture, first, { reread, switched }) {
  const href = URL.createObjectURL(picture.jpeg);
  const position = await dialog(t("Check the position"), (close) => {
    const [editor, notice] = [new Editor(game, "W", close), noticeLine()];
    const edges = {
      bottom: t("At the bottom"),
      left: t("On the left"),
      top: t("At the top"),
      right: t("On the right"),
    };
    const white = select(Object.entries(edges), first.white, turn);
    let seen;

    function show(reading) {
      seen = reading;
      editor.start(editor.cellsOf(seen.fen), seen.doubtful);
      editor.board.flip(seen.white === "top");
      const notes = [
        switched &&
        t("The board is {size}×{size}, so the game becomes {game}.", {
          size: game.board.rows,
          game: titleOf(game.game),
        }),
        seen.mirrored && t("The dark corner is on White's right, so the position is shown mirrored."),
        ...seen.warnings,
      ];
      say(notice, notes.filter(Boolean).join(" "));
    }

    /** Corrections stay with their squares of the picture. */
    async function turn(edge) {
      editor.accept.disabled = true;
      try {
        const turned = await reread(edge);
        if (edge !== white.chosen()) return;
        const edits = [...editor.edits].map(([cell, kind]) => [turned.squares.indexOf(seen.squares[cell]), kind]);
        show(turned);
        editor.edit(edits);
      } catch (error) {
        white.selectedIndex = Object.keys(edges).indexOf(seen.white);
        say(editor.problem, error.message);
      }
      editor.accept.disabled = false;
    }

    show(first);
    notice.id = "reading-notes";
    white.setAttribute("aria-describedby", notice.id); // It has the focus first, so they are read out.
    return div(
      "photographed",
      stack(cropped(href, picture, first.corners), field(t("Where White sits in the picture"), white), notice),
      editor.element,
    );
  });
  URL.revokeObjectURL(href);
  return position;
}
