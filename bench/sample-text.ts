// Sentences for the text benchmarks: real ones if there is a data folder, and otherwise made-up ones.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { type Random, seededRandom, shuffle } from "../tensor/random.ts";

const LANGUAGES = {
  hi: {
    files: ["mix-hi-en/train.hi.gz"],
    consonants: [..."करनसमतहलपदबगवयजचशखथभ", "ड़", "ज़", "प्र", "स्त"],
    vowels: ["", "", ..."ािीुूेैों"],
    stop: "।",
  },
  ur: {
    files: ["jhu-wiki-ur-en/train.ur.gz", "tico19-ur-en/train.ur.gz", "massive/train.ur.gz"],
    consonants: [..."کرنسمتہلپدبگجچشخعقزٹ", "کھ", "تھ"],
    vowels: ["", "", "", ..."اایو"],
    stop: "۔",
  },
  en: {
    files: ["mix-hi-en/train.en.gz"],
    consonants: [..."tnsrldcmpbfgwh", "th", "st"],
    vowels: [..."aeeiou"],
    stop: ".",
  },
};

type Language = keyof typeof LANGUAGES;

const WORDS = 100_000;

function generate(language: Language, count: number, random: Random): string[] {
  const { consonants, vowels, stop } = LANGUAGES[language];
  const pick = (items: string[]) => items[random(items.length)]!;
  const words = Array.from({ length: WORDS }, (_, rank) =>
    Array.from({ length: 1 + Math.floor(Math.log10(rank + 1) / 1.3) }, () => pick(consonants) + pick(vowels)).join(""),
  );
  // Zipf's law, and one word in a hundred with something to normalise.
  const word = () => {
    const plain = words[Math.floor(WORDS ** (random(2 ** 30) / 2 ** 30)) - 1]!;
    return random(100) > 0
      ? plain
      : pick([`“${plain}”`, `${plain} —`, `${plain}:`, `${plain}\u200d`, `${plain}\u00a0`]);
  };
  return Array.from({ length: count }, () => {
    const sentence = Array.from({ length: 4 + random(25) }, word).join(" ") + stop;
    return sentence[0]!.toUpperCase() + sentence.slice(1);
  });
}

/** At most `count` sentences; real ones are never repeated to make up the number. */
export function sampleText(language: Language, count: number, data?: string): string[] {
  const random = seededRandom(1);
  if (!data) return generate(language, count, random);
  const lines = LANGUAGES[language].files.flatMap((file) => readCorpusLines(join(data, file)));
  return shuffle(lines.filter(Boolean), random).slice(0, count);
}

/** Of a plain or gzipped file. */
export function readCorpusLines(path: string): string[] {
  const bytes = readFileSync(path);
  return (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().trimEnd().split("\n");
}

export function writeLines(path: string, lines: readonly string[]): void {
  writeFileSync(path, `${lines.join("\n")}\n`);
}

/** Each line is a string of its own, as a step gets it, and not a slice of the file. */
export function readLines(path: string): string[] {
  return JSON.parse(JSON.stringify(readFileSync(path, "utf8").split("\n").slice(0, -1)));
}
