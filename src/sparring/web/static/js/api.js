// Talks to the server.

import { sleep } from "./dom.js";
import { language, t } from "./i18n.js";

export const API = "/api/v1";
const [GONE, NO_SECRET] = [4404, 401];
const [SILENCE, RESEND_PAUSE] = [10000, 1000]; // Milliseconds. After that much silence, the link counts as lost.
const PINGS = 3;

const report = (online) => dispatchEvent(new CustomEvent("connection", { detail: online }));

/** A signal that aborts after a while. Safari has its own only from 16. */
function deadline() {
  const request = new AbortController();
  setTimeout(() => request.abort(), SILENCE);
  return request.signal;
}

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

/** Sends a move until it is answered or `signal` aborts. Its body names its ply, so it cannot be made twice. */
export async function deliver(path, body, signal) {
  let lost = false;
  try {
    while (true) {
      try {
        return await post(path, body, deadline());
      } catch (error) {
        if (error.status || signal.aborted) throw error;
      }
      lost = true;
      report(false);
      await sleep(RESEND_PAUSE);
    }
  } finally {
    if (lost) report(true);
  }
}

/** Hears each new state of a thing until `signal` aborts, and connects again whenever the server comes back.
 * A link that drops closes no socket, so one that stays silent when it is pinged counts as closed. */
export function follow(path, signal, onState, onGone) {
  const address = `${location.origin.replace(/^http/, "ws")}${API}${path}/events?lang=${language}`;
  let socket;
  let [failures, unanswered] = [0, 0];

  function connect() {
    if (signal.aborted) return;
    socket = new WebSocket(address);
    unanswered = 0;
    socket.onmessage = ({ data }) => {
      unanswered = 0;
      if (data === "pong") return;
      failures = 0;
      report(true);
      onState(JSON.parse(data));
    };
    socket.onclose = async ({ code }) => {
      socket = null;
      const error = code === GONE || failures ? await get(path, deadline()).then(() => null, (why) => why) : null;
      if (signal.aborted) return;
      if (error?.status === NO_SECRET) return dispatchEvent(new CustomEvent("shutout", { detail: error }));
      if (error?.status && code === GONE) return onGone?.(error);
      if (failures) report(false);
      setTimeout(connect, Math.min(2000, 200 * 2 ** failures++));
    };
  }

  function hangUp() {
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    socket.close();
  }

  /** Pings are counted and not timed, since a tab that is hidden or asleep gets its timers late. */
  function ping() {
    if (socket && ++unanswered > PINGS) {
      hangUp();
      report(false);
      connect();
    } else if (socket?.readyState === WebSocket.OPEN) socket.send("ping");
  }

  if (signal.aborted) return;
  const pinging = setInterval(ping, SILENCE / (PINGS + 1));
  connect();
  signal.addEventListener("abort", () => {
    clearInterval(pinging);
    hangUp();
    report(true);
  });
}
