// Playing on a real board: the live picture with the grid over it, and what the referee says.

import { post } from "../api.js";
import { div, h, problemLine, put, refresh, row, s, say, sleep, within } from "../dom.js";
import { t } from "../i18n.js";
import { button, toggle } from "./controls.js";
import { Speech } from "./speech.js";
import { isTyping, moveName } from "./stage.js";
import { Webcam } from "./webcam.js";

const FRAME_MILLISECONDS = 120;
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const stateText = (state) =>
  ({
    searching: t("Looking for the board"),
    "setting up": t("Set the pieces up"),
    covered: t("Waiting for a clear view"),
    waiting: t("Make the move on the board"),
    watching: t("Watching"),
    asking: t("Not sure"),
    objecting: t("Something is wrong"),
  })[state];

/** A control keeps the focus after a click, and Space must not work it again. Enter does instead. */
const looksNow = (event) => event.key === " " && !isTyping(event) && !within(event, "[role=grid]");

export class RealBoard {
  /** `onSeen` gets what stands on each cell as far as the camera can tell, or null, and whether a move is yet to be made. */
  constructor(game, path, signal, onSeen) {
    this.game = game;
    this.path = path;
    this.signal = signal;
    this.onSeen = onSeen;
    this.automatic = true;
    this.problem = problemLine();
    this.webcam = new Webcam(signal, (text) => say(this.problem, text));
    this.lines = s("g", { class: "lines" });
    this.handles = [0, 1, 2, 3].map((corner) => this.handle(corner));
    this.overlay = s("svg", { role: "group", "aria-label": t("The board's corners") }, this.lines, this.handles);
    this.state = h("span", { class: "tag" });
    this.question = row();
    this.speech = new Speech();
    this.element = h(
      "section",
      { class: "card stack real-board", "aria-label": t("The real board") },
      div("viewfinder", this.webcam.video, this.overlay),
      this.state,
      this.problem,
      this.speech.lines,
      this.question,
      row(
        button(t("Look now"), () => (this.now = true), { class: "primary", title: t("Space") }),
        button(t("The board is right"), () => this.answer("yes")),
        button(t("Find the corners"), () => (this.sending = "find")),
        button(t("Swap the sides"), () => this.answer("swap")),
        button(t("Another camera"), () => this.webcam.next()),
      ),
      row(toggle(t("Look all the time"), true, (on) => (this.automatic = on)), this.speech.toggle),
      this.speech.note,
    );
    document.addEventListener("keydown", (event) => {
      if (!looksNow(event)) return;
      event.preventDefault();
      this.now = true;
    }, { signal });
    document.addEventListener("keyup", (event) => looksNow(event) && event.preventDefault(), { signal });
    document.addEventListener("keydown", (event) => event.key === "Enter" && within(event, ".toggle")?.click(), {
      signal,
    });
    this.watch();
  }

  handle(corner) {
    const element = s("circle", {
      class: "corner",
      tabindex: 0,
      role: "button",
      "aria-label": t("Corner {number}. Drag it, or use the arrows.", { number: corner + 1 }),
    });
    const moveTo = (point) => ((this.corners[corner] = point), this.drawCorners());
    const release = () => ((this.held = false), (this.sending = this.corners.flat().map(Math.round).join(",")));
    element.addEventListener(
      "pointerdown",
      (event) => ((this.held = true), element.setPointerCapture(event.pointerId)),
    );
    element.addEventListener("pointermove", ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.overlay.getScreenCTM().inverse());
      if (this.held) moveTo([x, y]);
    });
    element.addEventListener("lostpointercapture", release);
    element.addEventListener("keydown", (event) => {
      if (!NUDGES[event.key]) return;
      event.preventDefault();
      event.stopPropagation();
      this.held = true;
      moveTo(this.corners[corner].map((value, axis) => value + 4 * NUDGES[event.key][axis]));
    });
    element.addEventListener("keyup", (event) => NUDGES[event.key] && release());
    return element;
  }

  drawCorners() {
    const { width, height } = this.webcam.canvas;
    this.overlay.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.corners ??= [[0.25, 0.15], [0.75, 0.15], [0.75, 0.85], [0.25, 0.85]].map(([x, y]) => [x * width, y * height]);
    this.handles.forEach((handle, at) =>
      Object.entries({ cx: this.corners[at][0], cy: this.corners[at][1], r: width / 45 })
        .forEach(([name, value]) => handle.setAttribute(name, value))
    );
    if (this.held) put(this.lines, s("polygon", { points: this.corners.join(" ") }));
  }

  async watch() {
    while (!this.signal.aborted && !this.over) {
      const pause = sleep(FRAME_MILLISECONDS);
      const picture = await this.webcam.picture();
      if (picture && (this.automatic || this.now || this.sending)) {
        const query = new URLSearchParams({
          settled: String(Boolean(this.now)),
          ...(this.sending && { corners: this.sending }),
        });
        this.now = this.sending = null;
        await post(`${this.path}/frames?${query}`, picture, this.signal).then(
          (news) => this.update(news),
          async (error) => {
            if (error.status !== 429) say(this.problem, error.message);
            await sleep(1000);
          },
        );
      }
      await pause;
    }
    this.webcam.stop();
  }

  async answer(answer) {
    this.update(await post(`${this.path}/answer`, { answer }));
  }

  update({ state, said, question, corners, lines, seen, over }) {
    this.over = over;
    say(this.problem, null);
    say(this.state, over ? null : stateText(state));
    if (!this.held && !this.sending) {
      this.corners = corners ?? this.corners;
      put(this.lines, state !== "searching" && lines?.map((line) => s("polyline", { points: line.join(" ") })));
    }
    this.drawCorners();
    this.onSeen(["objecting", "setting up", "asking"].includes(state) ? seen : null, state === "waiting");
    refresh(this.question, question, () =>
      question && [
        button(t("Yes, {move}", { move: moveName(this.game, question) }), () => this.answer("yes"), {
          class: "primary",
        }),
        button(t("No"), () => this.answer("no")),
      ]);
    for (const line of said) this.speech.add(line);
  }
}
