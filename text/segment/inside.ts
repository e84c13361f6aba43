import { TSHEG } from "./tibetan-syllables.ts";

const STARTS_UNSPACED = /^[\p{sc=Han}\p{sc=Tibetan}]/u;
/** A dictionary may close a word with a tsheg, a shad, both or nothing. */
const TIBETAN_END = /(?<=[\u0f40-\u0f84\u0f88-\u0fbc])[\u0f0b-\u0f0e]*$/;

/** A word or phrase as it stands in the middle of running text in its own script, with what sets it off. */
export function asInsideText(text: string): string {
  const trimmed = text.trim().replace(TIBETAN_END, TSHEG);
  return trimmed === "" || STARTS_UNSPACED.test(trimmed) ? trimmed : ` ${trimmed}`;
}
