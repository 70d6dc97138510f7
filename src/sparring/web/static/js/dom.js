// Builds elements. Text only ever goes in as text, so nothing that a user types can become markup.

const SVG = "http://www.w3.org/2000/svg";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, children);
}

export const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
export const s = (tag, attributes, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);

/** A `div` with these classes, and the three that lay out most of a page. */
export const div = (classes, ...children) => h("div", { class: classes }, children);
export const row = (...children) => div("row", children);
export const stack = (...children) => div("stack", children);
export const column = (...children) => div("stack loose", children);

export const muted = (...children) => h("p", { class: "muted" }, children);

/** Empty lines for an error and for news, which a screen reader follows. */
export const problemLine = () => h("p", { class: "problem", role: "alert" });
export const noticeLine = () => h("p", { class: "notice", role: "status" });

/** Replaces the children. Lists are flattened, and whatever is false, null or empty is left out. */
export function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** The same, but only when `key` has changed, so that focus and typing survive news from the server. */
export function refresh(element, key, build) {
  const text = JSON.stringify(key);
  if (element.shownKey === text) return;
  const focused = element.contains(document.activeElement);
  const at = [...element.querySelectorAll("button, a, input, select")].indexOf(document.activeElement);
  element.shownKey = text;
  put(element, build());
  const controls = element.querySelectorAll("button, a, input, select");
  if (focused) controls[Math.min(at, controls.length - 1)]?.focus({ preventScroll: true });
}

export function say(element, text) {
  if (element.textContent !== (text ?? "")) element.textContent = text ?? "";
}

/** The element that an event came from, or its nearest ancestor, that fits the selector. */
export const within = (event, selector) => event.target.closest?.(selector);

export const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
export const range = (count) => [...Array(count).keys()];
export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

/** Tells a screen reader. */
export function announce(text) {
  const log = document.getElementById("spoken");
  log.append(h("p", {}, text));
  while (log.children.length > 5) log.firstChild.remove();
}

let toastTimer;
export function toast(text, kind = "bad") {
  const box = put(document.getElementById("toast"), h("p", { class: kind }, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => put(box), 3000 + 50 * text.length);
}

/** An event handler whose failure is shown, and which does not run twice at once. */
export function guarded(action, show = toast) {
  let busy = false;
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await action(event);
    } catch (error) {
      if (error.name !== "AbortError") show(error.message);
    } finally {
      busy = false;
    }
  };
}

export function download(name, content) {
  const file = new Blob([content], { type: "application/octet-stream" }); // To plain text, a phone would add ".txt".
  const link = h("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** A signal that aborts when any of these does. Safari has its own only from 17.4. */
export function anySignal(signals) {
  const joint = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) joint.abort();
    signal.addEventListener("abort", () => joint.abort(), { signal: joint.signal });
  }
  return joint.signal;
}
