// Scripts that put no spaces between words need a tokeniser of their own, or a perfect translation scores 0.
import { scriptOf } from "../text/language.ts";
import type { TokenizerName } from "./tokenizers.ts";

interface UnspacedScript {
  name: string;
  /** ISO 15924. */
  codes: string[];
  letters: RegExp;
  /** The least share of a text's letters by which it is known. */
  share: number;
  tokenizer: TokenizerName;
}

const writtenIn = (name: string, code: string, tokenizer: TokenizerName): UnspacedScript => ({
  name,
  codes: [code],
  letters: new RegExp(`\\p{sc=${code}}`, "gu"),
  // Well under half, since one name in Latin letters is as long as a clause in Chinese.
  share: 0.25,
  tokenizer,
});

const UNSPACED_SCRIPTS: UnspacedScript[] = [
  // Before Chinese, whose characters it also has.
  { name: "Japanese", codes: ["Jpan"], letters: /[\p{sc=Hira}\p{sc=Kana}]/gu, share: 0.1, tokenizer: "char" },
  { ...writtenIn("Chinese", "Hani", "zh"), codes: ["Hani", "Hans", "Hant"] },
  // `intl` cuts it into syllables.
  writtenIn("Tibetan", "Tibt", "intl"),
  ...Object.entries({
    Balinese: "Bali",
    Javanese: "Java",
    Khmer: "Khmr",
    Lao: "Laoo",
    Myanmar: "Mymr",
    "Tai Tham": "Lana",
    Thai: "Thai",
    Yi: "Yiii",
  }).map(([name, code]) => writtenIn(name, code, "char")),
];

const SAMPLED_REFERENCES = 200;

export interface TokenizerChoice {
  tokenizer: TokenizerName;
  /** Says so, if the references decided. */
  note?: string;
}

/** By the language's script. If that is unknown or has spaces, the references may still show one that has none. */
export function chooseTokenizer(language: string | undefined, references: readonly string[]): TokenizerChoice {
  const code = scriptOf(language ?? "") ?? "";
  const named = UNSPACED_SCRIPTS.find(({ codes }) => codes.includes(code));
  if (named) return { tokenizer: named.tokenizer };

  const stride = Math.ceil(references.length / SAMPLED_REFERENCES);
  const sample = references.filter((_, index) => index % stride === 0).join("");
  const count = (letters: RegExp) => sample.match(letters)?.length ?? 0;
  const allLetters = count(/[\p{L}\p{M}]/gu);
  const found = UNSPACED_SCRIPTS.find(({ letters, share }) => count(letters) > share * allLetters);
  if (!found) return { tokenizer: "13a" };
  const { name, tokenizer } = found;
  return { tokenizer, note: `The references are in ${name} script, so they are cut into words by "${tokenizer}".` };
}
