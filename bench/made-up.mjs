// Seeded text, so that every run measures the same store.
let seed = 7;

export function random() {
  seed = (seed * 16807) % 2147483647;
  return seed / 2147483647;
}

const SYLLABLES = ["ban", "cor", "dul", "fim", "gar", "hep", "lov", "mun", "pix", "tor"];
export const spell = (number) => [...String(number)].map((digit) => SYLLABLES[digit]).join("");

/** Of 40,000 words, a few are common and most are rare, as in real text. */
export const words = (count) => Array.from({ length: count }, () => spell(Math.floor(40_000 ** random()))).join(" ");
