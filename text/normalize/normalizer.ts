import type { NormalizeRule } from "../../plan/steps/text.ts";
import { type CompiledStage, Tally } from "../stage.ts";
import { unifyArabicVariants } from "./arabic.ts";
import { toAsciiDigits } from "./digits.ts";
import { indicNormalizer } from "./indic.ts";
import { collapseLengthenedVowels } from "./vowels.ts";

type Rewrite = (text: string) => string;

/** Byte order marks, soft hyphens, word joiners, and the control codes that are not white space. */
const INVISIBLE = /[\ufeff\ufffe\u00ad\u2060]|[^\P{Cc}\p{White_Space}]/gu;
const ODD_SPACING = /\p{White_Space}{2,}|[^\P{White_Space} ]/gu;

const losslessRules = Object.entries<Rewrite>({
  invisible: (text) => text.replace(INVISIBLE, ""),
  whitespace: (text) => text.replace(ODD_SPACING, " ").trim(),
  unicode: (text) => text.normalize("NFC"),
});

const lossyRules = (language: string): Record<NormalizeRule, Rewrite> => ({
  indic: indicNormalizer(language),
  arabicVariants: unifyArabicVariants,
  digits: toAsciiDigits,
  lowercase: (text) => text.toLowerCase(),
  lengthenedVowels: collapseLengthenedVowels,
});

export function compileNormalizer(language: string, rules: readonly NormalizeRule[]): CompiledStage {
  const tally = new Tally();
  const available = lossyRules(language);
  const chosen = rules.map((name): [string, Rewrite] => [name, available[name]]);

  function applyCounted(counted: [string, Rewrite][], text: string): string {
    for (const [name, rewrite] of counted) {
      const rewritten = rewrite(text);
      if (rewritten !== text) tally.add(name);
      text = rewritten;
    }
    return text;
  }

  return {
    apply(text) {
      const tidy = applyCounted(losslessRules, text);
      const rewritten = applyCounted(chosen, tidy);
      // A rule may leave two spaces in a row, or a letter beside a mark that it composes with.
      return rewritten === tidy ? tidy : losslessRules.reduce((result, [, rewrite]) => rewrite(result), rewritten);
    },
    counts: () => tally.counts(),
  };
}
