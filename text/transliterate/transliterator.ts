import type { TransliterateStage } from "../../plan/steps/text.ts";
import { describeCharacter } from "../characters.ts";
import { unicodeRule } from "../normalize/unicode.ts";
import { type CompiledStage, Tally } from "../stage.ts";
import { matches, TriggerScanner } from "../triggers.ts";
import { romanizeDevanagari } from "./devanagari.ts";
import { romanizePersoArabic } from "./perso-arabic.ts";
import { respeller } from "./respell.ts";
import { sharedRomanizer } from "./shared.ts";

const DEVANAGARI = /[\u0900-\u097f]/;
const PERSO_ARABIC = /[\u0600-\u06ff\u0750-\u077f]/;

/** Letters and marks of a script other than Latin. Accents and IPA modifiers count as Latin. */
const UNMAPPED = /[^\P{L}\p{Script=Latin}\u02b0-\u02ff]|[^\P{M}\p{Variation_Selector}](?<![\u0300-\u036f])/gu;

type Rewrite = (text: string) => string;

/** `ownLetters` are the units that the user's table wrote. They do not divide a word. */
const SCHEMES: Record<TransliterateStage["scheme"], (ownLetters: ReadonlySet<number>) => Rewrite> = {
  standard: (ownLetters) => (text) => {
    const latin = DEVANAGARI.test(text) ? romanizeDevanagari(text) : text;
    return PERSO_ARABIC.test(latin) ? romanizePersoArabic(latin, ownLetters) : latin;
  },
  shared: sharedRomanizer,
  none: () => (text) => text,
};

export function compileTransliterator({ scheme, table }: TransliterateStage): CompiledStage {
  const tally = new Tally();
  const spellings = Object.entries(table ?? {}).map(([from, to]) => ({ from: from.normalize("NFC"), to }));
  const ownLetters = new Set(spellings.flatMap(({ to }) => to.normalize("NFC").match(/[\p{L}\p{M}]/gu) ?? []));
  const respell = table && respeller(spellings);
  const romanize = SCHEMES[scheme](new Set(Array.from(ownLetters, (letter) => letter.charCodeAt(0))));

  const denormal = new TriggerScanner([unicodeRule.triggers]);
  const toNfc = (text: string) => (denormal.scan(text) === 0 ? text : unicodeRule.rewrite(text));
  const foreign = new TriggerScanner([[{ at: matches(new RegExp(UNMAPPED, "u")) }]]);

  function countUnmapped(text: string): void {
    for (const letter of text.match(UNMAPPED) ?? []) {
      // A table on its own may lead into any script.
      if (scheme !== "none" || !ownLetters.has(letter)) tally.add(letter);
    }
  }

  return {
    apply(text) {
      const latin = romanize(toNfc(respell ? respell(toNfc(text)) : text));
      if (foreign.scan(latin) !== 0) countUnmapped(latin);
      return latin;
    },
    counts: () => tally.counts((letter) => `unmapped ${describeCharacter(letter)}`),
  };
}
