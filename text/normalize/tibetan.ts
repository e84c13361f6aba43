import { TSHEG } from "../segment/tibetan-syllables.ts";
import { matches } from "../triggers.ts";
import { characterReplacer, each } from "./replace.ts";
import { characterRule } from "./rule.ts";

const SHAD = "\u0f0d";

const replaceVariants = characterReplacer({
  "\u0f0c": TSHEG, // the one that allows no line break
  "\u0f0e": SHAD + SHAD,
  ...each("\u0f0f\u0f10\u0f11", () => SHAD), // ornamental forms, chosen by the place in the printed line
  "\u0f00": "\u0f68\u0f7c\u0f7e", // the syllable om
  ...each("\u0f77\u0f79", (vowel) => vowel.normalize("NFKC")),
});

/** Printers fill out a line with them. */
const REPEATED_TSHEG = /\u0f0b{2,}/g;
const isTsheg = matches(/\u0f0b/);

export const tibetanRule = characterRule((text) => replaceVariants(text).replace(REPEATED_TSHEG, TSHEG), {
  after: isTsheg,
  at: isTsheg,
});
