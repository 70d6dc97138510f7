// Buttons, fields and dialogs.

import { API } from "../api.js";
import { div, guarded, h, problemLine, s, say, stack } from "../dom.js";
import { language, t } from "../i18n.js";

const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l8 7-8 7",
  flip: "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4",
  undo: "M9 4L4 9l5 5M4 9h10a6 6 0 0 1 0 12h-3",
  hint: "M9 18h6M10 21h4M12 3a6 6 0 0 0-3.5 11l.5 1.5h6l.5-1.5A6 6 0 0 0 12 3z",
  resign: "M5 21V4M5 4h13l-3 4.5 3 4.5H5",
  draw: "M5 9h14M5 15h14",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4.5v5M9 14.5v5",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  step: "M5 5l10 7-10 7zM19 5v14",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  print: "M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z",
  leave: "M10 4H5v16h5M9 12h11M16 8l4 4-4 4",
  up: "M12 20V5M5 12l7-7 7 7",
  down: "M12 4v15M5 12l7 7 7-7",
  left: "M20 12H5M12 5l-7 7 7 7",
  right: "M4 12h15M12 5l7 7-7 7",
};

export const icon = (name) =>
  s("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, s("path", { d: ICONS[name] }));

/** @param {Record<string, any>} [options] The name of an `icon`, and attributes. */
export function button(text, action, options = {}) {
  const { icon: name, ...attributes } = options;
  return h("button", { type: "button", onclick: guarded(action), ...attributes }, name && icon(name), text);
}

export function iconButton(name, label, action, attributes) {
  return button("", action, { icon: name, class: "quiet", "aria-label": label, title: label, ...attributes });
}

/** One of a row of radio buttons. `name` is what a screen reader calls it. */
export function segment(group, name, checked, onchange, content, attributes = {}) {
  const input = h("input", { type: "radio", name: group, checked, "aria-label": name, onchange });
  return h("label", attributes, input, h("span", {}, content));
}

export const field = (label, control, hint) =>
  h("label", { class: "field" }, h("span", {}, label), control, hint && h("small", {}, hint));

/** `options` are pairs of a value and its text. The values may be of any type, and `chosen()` gives one. */
export function select(options, value, onChange) {
  const at = options.findIndex(([one]) => JSON.stringify(one) === JSON.stringify(value));
  const element = h(
    "select",
    { onchange: () => onChange?.(element.chosen()) },
    options.map(([, text], index) => h("option", { selected: index === at }, text)),
  );
  element.chosen = () => options[element.selectedIndex][0];
  return element;
}

export function toggle(label, checked, onChange) {
  const box = h("input", { type: "checkbox", checked, onchange: () => onChange(box.checked) });
  return h("label", { class: "toggle" }, box, h("span", {}, label));
}

export const card = (title, ...children) => h("section", { class: "card" }, title && h("h2", {}, title), children);

/** Opens a dialog. `build` gets a function that closes it with an answer. */
export function dialog(title, build) {
  return new Promise((answer) => {
    const close = (value) => {
      answer(value);
      box.close();
    };
    const box = h(
      "dialog",
      { "aria-label": title, onclose: () => (answer(), box.remove()) },
      h("h2", {}, title),
      build(close),
    );
    document.body.append(box);
    box.showModal();
  });
}

/** The foot of a dialog. */
export const cancelOr = (close, accept) => div("row end", button(t("Cancel"), () => close()), accept);

/** A form in a dialog. It closes with what `submit` gives, and stays open with the error if that throws. */
export function formDialog(title, accept, fields, submit) {
  return dialog(title, (close) => {
    const problem = problemLine();
    const onsubmit = guarded(async () => (say(problem, null), close(await submit())), (text) => say(problem, text));
    const foot = cancelOr(close, h("button", { class: "primary" }, accept));
    return h("form", { class: "stack", onsubmit, oninput: () => say(problem, null) }, fields, problem, foot);
  });
}

export const confirmed = (question, yes, detail = null) =>
  dialog(question, (close) => {
    const accept = button(yes, () => close(true), { class: "danger" });
    return stack(detail && h("p", {}, detail), cancelOr(close, accept));
  });

/** On a phone, a wide table's rows become blocks. A `compact` one scrolls instead. */
export function dataTable(caption, headings, rows, { compact = false } = {}) {
  const heading = (text) => h("th", { scope: "col" }, text || h("span", { class: "unseen" }, t("Actions")));
  const cell = (content, at) => h("td", { "data-heading": headings[at] || null }, content);
  const head = h("thead", {}, h("tr", {}, headings.map(heading)));
  const body = h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map(cell))));
  const whole = h("table", { class: compact ? "compact" : headings.length > 4 ? "wide-table" : null }, head, body);
  return h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": caption }, whole);
}
/** `path` is a route that answers with a file. */
export const downloadLink = (path, text, attributes = {}) =>
  h("a", { class: "button", href: API + path, download: true, ...attributes }, icon("download"), text);

/** `path` is a route that answers with a page for paper. It opens in a tab of its own. */
export function printLink(path, text) {
  const href = `${API}${path}${path.includes("?") ? "&" : "?"}lang=${language}`;
  return h("a", { class: "button", href, target: "_blank" }, icon("print"), text);
}

export const signInAddress = () => `/sign-in?lang=${language}`;
export const signInLink = (text) => h("a", { href: signInAddress(), target: "_self" }, text);

export const qrCode = (link) =>
  h("img", { class: "qr", src: `${API}/qr?text=${encodeURIComponent(link)}`, alt: t("The link as a QR code") });

export const linkBox = (link) =>
  h("input", { readonly: true, value: link, "aria-label": t("Link"), onfocus: (event) => event.target.select() });
