// The behaviour of the Indic NLP Library's normalisers with their default settings, oddities included.
import { scriptOf } from "../language.ts";
import { matches } from "../triggers.ts";
import { characterReplacer, each } from "./replace.ts";
import { characterRule, type Rule } from "./rule.ts";

const GENERAL = {
  ...each("\ufeff\ufffe\u2060\u00ad\u200c\u200d", () => ""),
  ...each("\u200b\u00a0", () => " "),
  ...each("„“”", () => '"'),
  ...each("´‘‚’", () => "'"),
  "–": "-",
  "—": " - ",
  "…": "...",
};

const DEVANAGARI = {
  ...each("\u0929\u0931\u0934\u0958\u0959\u095a\u095b\u095c\u095d\u095e\u095f", (letter) => letter.normalize("NFD")),
  "\u0972": "\u090f",
  "|": "।",
};

const COLON_AFTER_DEVANAGARI = /([\u0900-\u097f]):/g;
const VISARGA = "\u0903";

/** A language that is known to use another script gets only the general part, so that English keeps its `|`. */
export function indicNormalizer(language: string): (text: string) => string {
  const devanagari = (scriptOf(language) ?? "Deva") === "Deva";
  const replaceCharacters = characterReplacer(devanagari ? { ...GENERAL, ...DEVANAGARI } : GENERAL);
  return (text) => {
    const replaced = replaceCharacters(text).replaceAll("''", '"');
    return devanagari && replaced.includes(":") ? replaced.replace(COLON_AFTER_DEVANAGARI, `$1${VISARGA}`) : replaced;
  };
}

export function indicRule(language: string): Rule {
  return characterRule(
    indicNormalizer(language),
    { after: matches(/'/), at: matches(/'/) },
    { after: matches(/[\u0900-\u097f]/), at: matches(/:/) },
  );
}
