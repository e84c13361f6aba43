import { type CompiledStage, Tally } from "../stage.ts";
import { romanizeDevanagari } from "./devanagari.ts";
import { romanizePersoArabic } from "./perso-arabic.ts";
import { sharedRomanizer } from "./shared.ts";

const DEVANAGARI = /[\u0900-\u097f]/;
const PERSO_ARABIC = /[\u0600-\u06ff\u0750-\u077f]/;

/** Letters and marks of a script other than Latin. Accents and IPA modifiers count as Latin. */
const UNMAPPED = /[^\P{L}\p{Script=Latin}\u02b0-\u02ff]|[^\P{M}\p{Variation_Selector}](?<![\u0300-\u036f])/gu;

const codeOf = (character: string) => `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`;

function romanizeByStandards(text: string): string {
  const latin = DEVANAGARI.test(text) ? romanizeDevanagari(text) : text;
  return PERSO_ARABIC.test(latin) ? romanizePersoArabic(latin) : latin;
}

export function compileTransliterator(scheme: "standard" | "shared"): CompiledStage {
  const romanize = scheme === "shared" ? sharedRomanizer() : romanizeByStandards;
  const tally = new Tally();
  return {
    apply(text) {
      const latin = romanize(text.normalize("NFC"));
      for (const letter of latin.match(UNMAPPED) ?? []) tally.add(`unmapped ${codeOf(letter)}`);
      return latin;
    },
    counts: () => tally.counts(),
  };
}
