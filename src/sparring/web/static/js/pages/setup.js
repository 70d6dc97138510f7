// A game's rules, its settings, and who sits where.

import { post } from "../api.js";
import { seatIcon } from "../board/figures.js";
import { div, guarded, h, muted, problemLine, put, refresh, row, say, stack } from "../dom.js";
import { t } from "../i18n.js";
import { button, card, field, select } from "../parts/controls.js";
import { settingsFields } from "../parts/settings.js";
import { recall, remember } from "../prefs.js";
import { go } from "../router.js";
import { agentName, describeGame, status } from "../server.js";
import { chosenLevel, openTable, preview } from "./gallery.js";

const CLOCKS = [[1, 0], [3, 2], [5, 3], [10, 5], [30, 20]];
const TEACHING_SECONDS = 120;

/** For a game that ships no agent: one button trains one, which the levels then use if it proves stronger. */
function teachingOffer(game) {
  const teach = async () => {
    const job = await post("/trainings", { game: game.game, seconds: TEACHING_SECONDS, adopt: true });
    await go(`/train/${job.id}`);
  };
  return [
    muted(
      game.adopted ? t("The levels use an agent that was trained here.") : t("The levels have not learned this game."),
    ),
    row(button(t("Teach it in two minutes"), teach)),
  ];
}

export default async function setup({ id, query }) {
  let game = await describeGame(id);
  const wished = query.getAll("seat"); // A choice outlasts settings that it does not suit.
  let seats;
  const [picture, seating, teaching, problem] = [div("picture"), stack(), stack(), problemLine()];

  function draw() {
    const people = [["human", t("A person at this screen")], ["guest", t("A guest, by a link")]];
    const options = [...people, ...game.agents.map((agent) => [agent, agentName(agent, game.runs)])];
    const usual = game.agents.includes(chosenLevel()) ? chosenLevel() : "level-4";
    put(picture, preview(game));
    put(teaching, status.teacher && game.teachable && teachingOffer(game));
    const offered = (agent) => options.some(([one]) => one === agent);
    seats = game.seats.map((_, seat) => (offered(wished[seat]) ? wished[seat] : seat ? usual : "human"));
    const chooser = (seat) => select(options, seats[seat], (agent) => (seats[seat] = wished[seat] = agent));
    refresh(
      seating,
      [game.seats, game.agents],
      () => game.seats.map(({ name }, seat) => field([seatIcon(game, seat), name], chooser(seat))),
    );
  }

  const settings = settingsFields(game, (found) => ((game = found), draw()));
  const name = h("input", { maxlength: 40, value: recall("name", ""), autocomplete: "nickname" });
  const clocks = CLOCKS.map(([minutes, increment]) => [
    { seconds: 60 * minutes, increment },
    t("{minutes} min, and {seconds} s a move", { minutes, seconds: increment }),
  ]);
  const clock = select([[null, t("No clock")], ...clocks]);
  const onsubmit = guarded(async () => {
    if (!(await settings.accepted())) return;
    remember("name", name.value.trim());
    return openTable({ game: game.game, seats, clock: clock.chosen() });
  }, (text) => say(problem, text));
  draw();

  return div(
    "narrow wide",
    h("h1", {}, game.title),
    div(
      "columns",
      h(
        "form",
        { class: "card stack", onsubmit, oninput: () => say(problem, null) },
        Object.keys(game.settings).length > 0 && [h("h2", {}, t("Settings")), settings],
        h("h2", {}, t("Players")),
        seating,
        teaching,
        div("fields", field(t("Your name"), name), field(t("Clock"), clock)),
        problem,
        h("button", { class: "primary large" }, t("Start the game")),
      ),
      card(t("Rules"), picture, game.rules.map((text) => h("p", {}, text))),
    ),
  );
}
