import { matches } from "../triggers.ts";
import type { Rule } from "./rule.ts";

const toNfc = (text: string) => text.normalize("NFC");

const MARK_OR_JAMO = /[\p{M}\u1160-\u11ff]/u;
/** Arabic's short vowels and the marks of Devanagari and Tibetan compose with nothing, but for the nukta below. */
const NEVER_COMPOSED = /[\u064b-\u0652\u0900-\u097f\u0f00-\u0fff]/;

/** U+0334 has the lowest combining class, so it moves before any mark that can be reordered. */
const canBeReordered = (character: string) => `${character}\u0334`.normalize("NFD").startsWith("\u0334");

export const unicodeRule: Rule = {
  rewrite: toNfc,
  triggers: [
    {
      at: (character) =>
        toNfc(character) !== character || (MARK_OR_JAMO.test(character) && !NEVER_COMPOSED.test(character)),
    },
    { after: canBeReordered, at: canBeReordered },
    { after: matches(/[नरळ]/), at: matches(/\u093c/) },
  ],
};
