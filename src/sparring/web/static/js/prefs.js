// What this browser remembers. A private window may refuse to, and then nothing is kept.

export function recall(name, fallback) {
  try {
    return JSON.parse(localStorage.getItem(`sparring.${name}`)) ?? fallback;
  } catch {
    return fallback;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`sparring.${name}`, JSON.stringify(value));
  } catch {
    // See above.
  }
}
