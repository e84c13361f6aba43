// A length that can be compared across scripts. Words will not do: Tibetan, Thai and Chinese have no spaces.

const syllabic = ["Hiragana", "Katakana", "Hangul", "Ethiopic", "Cherokee", "Canadian_Aboriginal", "Yi", "Vai"];
const syllables = new RegExp(`[${syllabic.map((script) => `\\p{Script=${script}}`).join("")}]`, "gu");
const mayBeDense = /[\u1100-\u167f\u2e80-\uffff]/;

/** Repeats each character that does the work of several letters: a syllable twice, a Han character three times. */
export function widen(text: string): string {
  return mayBeDense.test(text) ? text.replace(syllables, "$&$&").replace(/\p{Script=Han}/gu, "$&$&$&") : text;
}

export function lengthInLetters(text: string): number {
  const widened = widen(text.trim());
  return /[\ud800-\udbff]/.test(widened) ? [...widened].length : widened.length;
}
