// Talks to the server.

import { language, t } from "./i18n.js";

export const API = "/api/v1";
const [GONE, NO_SECRET] = [4404, 401];

async function send(method, path, body, signal) {
  const raw = body instanceof Blob;
  const headers = { "Accept-Language": language, ...(body && !raw && { "Content-Type": "application/json" }) };
  let answer;
  try {
    answer = await fetch(API + path, { method, headers, signal, body: raw ? body : body && JSON.stringify(body) });
  } catch (error) {
    throw error.name === "AbortError" ? error : new Error(t("The server does not answer. Is Sparring still running?"));
  }
  if (answer.ok) return answer;
  const content = await contentOf(answer);
  throw Object.assign(new Error(content.error ?? content), { status: answer.status });
}

const contentOf = (answer) => answer.headers.get("Content-Type")?.includes("json") ? answer.json() : answer.text();

export const request = async (method, path, body, signal) => contentOf(await send(method, path, body, signal));

/** For a route that answers with a file, and whose refusal should be shown and not saved. */
export async function getFile(path) {
  const answer = await send("GET", path);
  const name = decodeURIComponent(answer.headers.get("Content-Disposition").split("''")[1]);
  return { name, content: await answer.blob() };
}

export const get = (path, signal) => request("GET", path, undefined, signal);
export const post = (path, body, signal) => request("POST", path, body, signal);
export const patch = (path, body) => request("PATCH", path, body);
export const remove = (path) => request("DELETE", path);

/** A route with those values of a query that are given. */
export const withQuery = (path, values) =>
  `${path}?${new URLSearchParams(
    Object.entries(values).filter(([, value]) => ![null, undefined, ""].includes(value)),
  )}`;

/** Hears each new state of a thing until `signal` aborts, and connects again whenever the server comes back. */
export function follow(path, signal, onState, onGone) {
  const address = `${location.origin.replace(/^http/, "ws")}${API}${path}/events?lang=${language}`;
  const report = (online) => dispatchEvent(new CustomEvent("connection", { detail: online }));
  let socket;
  let failures = 0;

  function connect() {
    if (signal.aborted) return;
    socket = new WebSocket(address);
    socket.onmessage = (message) => {
      failures = 0;
      report(true);
      if (!signal.aborted) onState(JSON.parse(message.data));
    };
    socket.onclose = async (event) => {
      if (signal.aborted) return;
      const error = event.code === GONE || failures ? await get(path).then(() => null, (refusal) => refusal) : null;
      if (signal.aborted) return;
      if (error?.status === NO_SECRET) return dispatchEvent(new CustomEvent("shutout", { detail: error }));
      if (error?.status && event.code === GONE) return onGone?.(error);
      if (failures) report(false);
      setTimeout(connect, Math.min(2000, 200 * 2 ** failures++));
    };
  }

  connect();
  signal.addEventListener("abort", () => {
    socket.close();
    report(true);
  });
}
