// The fields for a game's settings, made from its own description.

import { div, h, problemLine, put, say } from "../dom.js";
import { choiceOptions, describeGame } from "../server.js";
import { field, select, toggle } from "./controls.js";

/** `onChange` gets the description of the game with its new settings, once the server has accepted them. */
export function settingsFields(game, onChange) {
  const given = Object.fromEntries((game.game.split(":")[1]?.split(",") ?? []).map((pair) => pair.split("=")));
  const problem = problemLine();
  const inputs = {};
  let [asked, answered] = [0, Promise.resolve()];
  const change = (key, value) => (answered = ask(key, value));

  async function ask(key, value) {
    given[key] = value;
    if (value === "") delete given[key];
    const pairs = Object.entries(given).map((pair) => pair.join("=")).join(",");
    const turn = ++asked;
    try {
      const found = await describeGame(pairs ? `${game.name}:${pairs}` : game.name);
      if (turn !== asked) return;
      say(problem, null);
      for (const [name, input] of Object.entries(inputs)) {
        if (!(name in given) && name !== key) input.value = found.settings[name].value;
      }
      await onChange(found);
    } catch (error) {
      if (turn === asked) say(problem, error.message);
    }
  }

  function control([key, { label, value, type, choices, labels }]) {
    if (type === "bool") return toggle(label, value, (checked) => change(key, checked));
    if (choices.length) {
      return field(
        label,
        select(choiceOptions({ choices, labels }), value, (one) => change(key, one)),
      );
    }
    inputs[key] = h("input", {
      type: "number",
      value,
      step: type === "int" ? 1 : "any",
      oninput: () => change(key, inputs[key].value),
    });
    return field(label, inputs[key]);
  }

  const element = put(h("div"), div("fields", Object.entries(game.settings).map(control)), problem);
  /** Whether the settings as they now stand are accepted. If not, the reason is on show. */
  element.accepted = async () => {
    await answered;
    if (problem.textContent) problem.scrollIntoView({ block: "nearest" });
    return !problem.textContent;
  };
  return element;
}
