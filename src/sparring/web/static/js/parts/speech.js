// What a referee or a robot says: shown as lines, and spoken by the browser's voice.

import { h, noticeLine, say } from "../dom.js";
import { language, t } from "../i18n.js";
import { recall, remember } from "../prefs.js";
import { toggle } from "./controls.js";

const LINES_KEPT = 4;

export class Speech {
  constructor() {
    this.speaks = recall("voice", true);
    this.lines = h("ol", { class: "said", "aria-live": "polite" });
    this.note = noticeLine();
    this.toggle = toggle(
      t("Speak"),
      this.speaks,
      (on) => (remember("voice", this.speaks = on), on || globalThis.speechSynthesis?.cancel()),
    );
  }

  add({ text, speech }, aloud = true, lang = language) {
    this.lines.append(h("li", { lang }, text));
    if (this.lines.children.length > LINES_KEPT) this.lines.firstChild.remove();
    if (aloud && this.speaks) this.speak(speech, lang);
  }

  speak(text, lang) {
    const silent = () =>
      say(
        this.note,
        t("This browser has no voice for the language, so the game goes on in text. Add one in the system's speech settings."),
      );
    if (!globalThis.speechSynthesis) return silent();
    const onerror = ({ error }) => ["canceled", "interrupted", "not-allowed"].includes(error) || silent();
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang, onerror }));
  }
}
