// Shows the page that the address names.

import { div, h, put, toast, within } from "./dom.js";
import { t } from "./i18n.js";

const PAGES = {
  "": "gallery",
  "new/": "setup",
  "play/": "play",
  analysis: "analysis",
  train: "training",
  "train/": "job",
  lesson: "lesson",
  "lesson/": "lesson",
  class: "class",
  history: "history",
  robot: "robot",
  puzzles: "puzzles",
  endings: "endings",
  library: "library",
  pupils: "pupils",
  "pupils/": "pupil",
  tournaments: "tournaments",
  "tournaments/": "tournament",
};
let leaving;

export function go(address, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  return show(true);
}

/** For a page whose subject has been deleted: says so on another page, which takes its place in the history. */
export function leaveFor(address, news) {
  toast(news, "good");
  return go(address, { replace: true });
}

export function showError(error) {
  leaving?.abort();
  put(
    document.getElementById("page"),
    div(
      "narrow",
      h("h1", {}, t("This page cannot be shown")),
      h("p", {}, error.message),
      h("a", { class: "button primary", href: "/" }, t("Back to the games")),
    ),
  );
}

/** A page's module gives its element. `signal` aborts when the page is left. */
export async function show(moveFocus = false) {
  leaving?.abort();
  const { signal } = (leaving = new AbortController());
  const [, section, id] = location.pathname.split("/");
  const main = document.getElementById("page");
  dispatchEvent(new CustomEvent("navigated", { detail: section }));
  try {
    const page = await import(`./pages/${PAGES[id ? `${section}/` : section]}.js`);
    const query = new URLSearchParams(location.search);
    const element = await page.default({ id: id && decodeURIComponent(id), query, signal });
    if (signal.aborted) return;
    put(main, element);
    document.title = `${main.querySelector("h1")?.textContent ?? ""} · Sparring`;
    if (moveFocus) main.focus({ preventScroll: true });
    scrollTo(0, 0);
  } catch (error) {
    if (!signal.aborted) showError(error);
  }
}

export function startRouting() {
  addEventListener("popstate", () => show(true));
  addEventListener("shutout", (/** @type {CustomEventInit} */ { detail }) => showError(detail));
  document.addEventListener("click", (event) => {
    const link = within(event, "a[href^='/']:not([download], [target])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
  return show();
}
