import { decodeHTMLStrict } from "entities/decode";
import type { NormalizeRule } from "../../plan/steps/text.ts";
import { type CompiledStage, Tally } from "../stage.ts";
import { matches, TriggerScanner } from "../triggers.ts";
import { unifyArabicVariants } from "./arabic.ts";
import { detokenizer } from "./detokenize.ts";
import { toAsciiDigits } from "./digits.ts";
import { indicRule } from "./indic.ts";
import { characterRule, type Rule } from "./rule.ts";
import { tibetanRule } from "./tibetan.ts";
import { unicodeRule } from "./unicode.ts";
import { collapseLengthenedVowels } from "./vowels.ts";

/** Byte order marks, soft hyphens, word joiners, and the control codes that are not white space. */
const INVISIBLE = /[\ufeff\ufffe\u00ad\u2060]|[^\P{Cc}\p{White_Space}]/gu;
/** Unicode's White_Space, spelt out because a pattern without the `u` flag runs several times faster. */
const OTHER_SPACES = String.raw`\t-\r\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000`;
const ODD_SPACING = new RegExp(`[ ${OTHER_SPACES}]{2,}|[${OTHER_SPACES}]`, "g");
const isSpace = matches(/ /);

export const losslessRules: Record<string, Rule> = {
  invisible: characterRule((text) => text.replace(INVISIBLE, "")),
  whitespace: {
    rewrite: (text) => text.replace(ODD_SPACING, " ").trim(),
    triggers: [{ at: matches(new RegExp(`[${OTHER_SPACES}]`)) }, { after: isSpace, at: isSpace }],
  },
  unicode: unicodeRule,
};

export const lossyRules = (language: string): Record<NormalizeRule, Rule> => ({
  entities: { rewrite: (text) => decodeHTMLStrict(text), triggers: [{ at: matches(/&/) }] },
  detokenize: { rewrite: detokenizer(language), triggers: [] },
  indic: indicRule(language),
  arabicVariants: characterRule(unifyArabicVariants),
  tibetan: tibetanRule,
  digits: characterRule(toAsciiDigits),
  lowercase: characterRule((text) => text.toLowerCase()),
  lengthenedVowels: { rewrite: collapseLengthenedVowels, triggers: [] },
});

export function compileNormalizer(language: string, chosen: readonly NormalizeRule[]): CompiledStage {
  const tally = new Tally();
  const available = lossyRules(language);
  const rules = [...Object.entries(losslessRules), ...chosen.map((name) => [name, available[name]] as const)];
  const scanner = new TriggerScanner(rules.map(([, { triggers }]) => triggers));
  const counted = rules.map(([name, { rewrite }], index) => ({
    name,
    rewrite,
    mask: scanner.masks[index]!,
    counts: true,
  }));
  // A rule may leave two spaces in a row, or a letter beside a mark that it composes with.
  const tidying = chosen.length > 0 ? counted.slice(0, -chosen.length).map((pass) => ({ ...pass, counts: false })) : [];
  const passes = [...counted, ...tidying];
  const someAlwaysRun = scanner.masks.includes(0);

  return {
    apply(text) {
      let found = scanner.scan(text);
      for (let index = 0; index < passes.length && (found !== 0 || someAlwaysRun); index++) {
        const { name, rewrite, mask, counts } = passes[index]!;
        if (mask !== 0 && (found & mask) === 0) continue;
        const rewritten = rewrite(text);
        if (rewritten === text) continue;
        if (counts) tally.add(name);
        text = rewritten;
        found = scanner.scan(text);
      }
      return text;
    },
    counts: () => tally.counts(),
  };
}
