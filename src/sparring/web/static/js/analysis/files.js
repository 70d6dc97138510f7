// Games of draughts to and from PDN, which the server reads and writes.

import { get, post } from "../api.js";
import { download } from "../dom.js";
import { withVerdicts } from "../parts/review.js";

/** The file's list of games, with one as a sheet. `rules` and `encoding` overrule what the file suggests. */
export function readGame(file, { index = 0, rules = null, encoding = null } = {}) {
  const query = new URLSearchParams({
    number: String(index + 1),
    ...(rules && { game: rules, overrule: "true" }),
    ...(encoding && { encoding }),
  });
  return post(`/pdn/read?${query}`, file);
}

export async function readTable(id) {
  return readGame(new Blob([await get(`/tables/${encodeURIComponent(id)}/pdn`)]));
}

/** A game of the library, with the id under which the visitor has `saved` it. */
export async function readEntry(id) {
  const path = `/library/${encodeURIComponent(id)}`;
  const [{ game, saved }, text] = await Promise.all([get(path), get(`${path}/pdn`)]);
  return { sheet: await readGame(new Blob([text]), { rules: game, encoding: "utf-8" }), saved };
}

/** The same game under other rules. What is not legal there is kept as a comment. */
export async function underRules(tree, rules) {
  return readGame(new Blob([await post("/pdn/write", { ...tree.sheet(false), doubt: null })]), { rules });
}

export async function downloadGame(tree, review, name) {
  download(`${name}.pdn`, await post("/pdn/write", withVerdicts(tree.sheet(false), review?.verdicts ?? [])));
}

export const variantText = (game, variant) => `${game.name}:variant=${variant}`;

export const SQUARES_ON_8X8 = 32;
export const isLarge = (game) => game.board.numbers.length > SQUARES_ON_8X8;
