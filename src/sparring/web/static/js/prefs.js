// What this browser remembers, or with `place` just this tab. A private window may refuse to, and then nothing is kept.

export const THIS_TAB = "sessionStorage";

export function recall(name, fallback, place = "localStorage") {
  try {
    return JSON.parse(window[place].getItem(`sparring.${name}`)) ?? fallback;
  } catch {
    return fallback;
  }
}

export function remember(name, value, place = "localStorage") {
  try {
    window[place].setItem(`sparring.${name}`, JSON.stringify(value));
  } catch {
    // See above.
  }
}
