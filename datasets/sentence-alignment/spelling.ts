// What the spelling of two words says about whether they translate each other: numbers, marks, names and cognates.
import { toAsciiDigits } from "../../text/normalize/digits.ts";
import { groupBy } from "../group-by.ts";
import type { Sentences } from "../word-alignment/sentences.ts";

/** The Tibetan syllable dot is only a space. */
const markGroups = ['"«»“”„‹›「」『』', "'‘’", "-–—", ".。।॥۔።", ",،、", "?؟", ";؛"];
const plainMarks = new Map([
  ["་", ""],
  ...markGroups.flatMap((group) => [...group].map((mark) => [mark, group[0]!])),
] as [string, string][]);

const stemLetters = 5;

/** A word's start, without case or accents. A short text has too few of each inflected form to learn from. */
export function stemOf(word: string): string {
  const plain = word
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");
  if (/^\p{Nd}/u.test(plain)) return toAsciiDigits(plain.replace(/[.,:]/g, ""));
  return plainMarks.get(plain) ?? [...plain].slice(0, stemLetters).join("");
}

/** Joins the spellings that languages give to one sound. */
const soundOf = (stem: string) =>
  stem
    .replaceAll("ph", "f")
    .replace(/(?<=.)h/g, "")
    .replace(/qu?|[ckzsß]/g, "c")
    .replace(/[yj]/g, "i")
    .replaceAll("w", "v")
    .replaceAll("ou", "u")
    .replace(/(.)\1/g, "$1");

const startOf = (stem: string, letters: number) => {
  const sound = /^\d/.test(stem) ? "" : soundOf(stem);
  return sound.length >= letters ? sound.slice(0, letters) : undefined;
};

/** Ways to be alike, the closest first, each with the chance that a word is translated by one that is alike so. */
const likenesses: [keyOf: (stem: string) => string | undefined, chance: number][] = [
  [(stem) => (/^\d/.test(stem) ? stem : undefined), 0.85],
  [(stem) => (/^\p{L}{1,2}$/u.test(stem) && /\p{Ll}/u.test(stem) ? undefined : stem), 0.7],
  [(stem) => startOf(stem, 5), 0.6],
  [(stem) => startOf(stem, 4), 0.3],
  [(stem) => startOf(stem, 3), 0.05],
];

/** So many words that are alike say nothing. */
const mostAlike = 8;

export type Guess = [source: number, target: number, chance: number];

/** A pair may come more than once. */
export function* wordsAlike(source: Sentences, target: Sentences): Generator<Guess> {
  for (const [keyOf, chance] of likenesses) {
    const targets = groupBy(target.words.keys(), (word) => keyOf(target.words[word]!));
    for (const [key, sources] of groupBy(source.words.keys(), (word) => keyOf(source.words[word]!))) {
      const alike = targets.get(key);
      if (key === undefined || !alike || Math.max(sources.length, alike.length) > mostAlike) continue;
      for (const from of sources) for (const to of alike) yield [from, to, chance];
    }
  }
}
