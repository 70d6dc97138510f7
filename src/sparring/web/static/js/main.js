// The frame around every page: navigation, language, theme and the state of the connection.

import { post } from "./api.js";
import { guarded, h, put, row } from "./dom.js";
import { language, loadMessages, t } from "./i18n.js";
import { button, dialog, field, iconButton, signInAddress, signInLink } from "./parts/controls.js";
import { recall, remember, THIS_TAB } from "./prefs.js";
import { showError, startRouting } from "./router.js";
import { allGames, refreshStatus, status } from "./server.js";

const root = document.documentElement;

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  remember("theme", root.dataset.theme = dark ? "light" : "dark");
}

function switchLanguage() {
  remember("language", language === "en" ? "ru" : "en");
  location.reload();
}

/** The next pupil at this computer finds nothing of the last one's. */
async function signOut() {
  await post("/sign-out");
  for (const place of [undefined, THIS_TAB]) remember("analysis", null, place);
  location.assign(status.class_link ? signInAddress() : "/");
}

function drawFrame() {
  const sections = [
    [["", "new", "play"], t("Play")],
    status.robot && [["robot"], t("Robot")],
    [["analysis"], t("Analysis")],
    [["puzzles", "endings", "library", "pupils", "tournaments"], t("Club")],
    [["train"], t("Training")],
    [["lesson"], t("Matchboxes")],
    status.teacher && [["class"], t("Class")],
    [["history"], t("History")],
  ].filter(Boolean);
  const links = sections.map(([names, text]) => h("a", { href: `/${names[0]}` }, text));
  const offline = h("p", { class: "offline", role: "status" });
  const other = language === "en" ? { lang: "ru", name: "Русский" } : { lang: "en", name: "English" };
  put(
    document.getElementById("top"),
    h("a", { class: "skip", href: "#page", onclick: skip }, t("Skip to the page")),
    h("a", { class: "brand", href: "/" }, h("img", { src: "/static/icon.svg", alt: "" }), "Sparring"),
    h("nav", { "aria-label": t("Sections") }, links),
    row(
      status.pupil && button(h("span", {}, status.pupil.name), signOut, {
        icon: "leave",
        class: "quiet signed-in",
        title: t("Sign out"),
        "aria-label": t("Sign out {name}", status.pupil),
      }),
      h("button", { class: "quiet", lang: other.lang, onclick: switchLanguage }, other.name),
      iconButton("theme", t("Light or dark"), switchTheme),
    ),
    offline,
  );
  addEventListener(
    "navigated",
    (/** @type {CustomEventInit} */ { detail }) =>
      sections.forEach(([names], at) => (links[at].ariaCurrent = names.includes(detail) ? "page" : null)),
  );
  addEventListener(
    "connection",
    (/** @type {CustomEventInit} */ { detail }) =>
      put(offline, !detail && t("The server does not answer. Everything is kept, and goes on when it is back.")),
  );
}

function askName() {
  const name = h("input", { maxlength: 40, autocomplete: "nickname" });
  return dialog(
    t("Welcome to the class"),
    (close) =>
      h(
        "form",
        { class: "stack", onsubmit: guarded(() => close(name.value.trim())) },
        field(t("Your name"), name, t("The teacher sees it beside your games.")),
        h("button", { class: "primary" }, t("Go on")),
        signInLink(t("I have a card with a code")),
      ),
  );
}

function skip(event) {
  event.preventDefault();
  document.getElementById("page").focus();
}

if (recall("theme")) root.dataset.theme = recall("theme");
try {
  await refreshStatus(); // It goes first, since its answer gives this browser its cookie.
  await Promise.all([loadMessages(), allGames()]);
  drawFrame();
  if (!status.teacher && !status.pupil && recall("name") === undefined) remember("name", (await askName()) ?? "");
  await startRouting();
} catch (error) {
  showError(error);
}
