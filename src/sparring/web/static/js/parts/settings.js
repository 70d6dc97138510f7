// The fields for a game's settings, made from its own description.

import { h, put, say } from "../dom.js";
import { choiceName, describeGame, settingName } from "../server.js";
import { field, select, toggle } from "./controls.js";

/** `onChange` gets the description of the game with its new settings, once the server has accepted them. */
export function settingsFields(game, onChange) {
  const given = Object.fromEntries((game.game.split(":")[1]?.split(",") ?? []).map((pair) => pair.split("=")));
  const problem = h("p", { class: "problem", role: "alert" });
  const inputs = {};
  let asked = 0;

  async function change(key, value) {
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
      onChange(found);
    } catch (error) {
      if (turn === asked) say(problem, error.message);
    }
  }

  function control([key, { value, type, choices }]) {
    const label = settingName(key);
    if (type === "bool") return toggle(label, value, (checked) => change(key, checked));
    if (choices.length) {
      return field(
        label,
        select(choices.map((one) => [one, choiceName(one)]), value, (one) => change(key, one)),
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

  const element = put(h("div"), h("div", { class: "fields" }, Object.entries(game.settings).map(control)), problem);
  element.check = () => {
    if (problem.textContent) throw new Error(problem.textContent);
  };
  return element;
}
