// The page's text, from the server's gettext catalogue.

import { recall } from "./prefs.js";

const wished = navigator.languages.map((name) => name.slice(0, 2)).find((name) => ["en", "ru"].includes(name));
export const language = recall("language", wished ?? "en");

const RUSSIAN_FORMS = { one: 0, few: 1, many: 2, other: 1 };
const plurals = new Intl.PluralRules(language);
let messages = {};

export async function loadMessages() {
  document.documentElement.lang = language;
  if (language !== "en") messages = await (await fetch(`/api/v1/messages/${language}`)).json();
}

const filled = (text, values) => text.replace(/\{(\w+)\}/g, (whole, name) => values?.[name] ?? whole);

export function t(message, values) {
  return filled(messages[message] ?? message, values);
}

export function tn(one, many, count, values) {
  const text = messages[one]?.[RUSSIAN_FORMS[plurals.select(count)]] ?? (count === 1 ? one : many);
  return filled(text, { count: number(count), ...values });
}

export const number = (value, digits = 0) => value.toLocaleString(language, { maximumFractionDigits: digits });
export const compact = (value) => value.toLocaleString(language, { notation: "compact", maximumSignificantDigits: 3 });
export const percent = (share) => `${Math.round(100 * share)}%`;
export const when = (seconds) =>
  new Date(1000 * seconds).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });

export function duration(seconds) {
  const whole = Math.floor(seconds);
  const parts = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60].slice(whole < 3600 ? 1 : 0);
  return parts.map((part, at) => String(part).padStart(at ? 2 : 1, "0")).join(":");
}
