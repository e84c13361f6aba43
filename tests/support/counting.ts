import { pairs, presets } from "kunar";
import { seededRandom } from "../../tensor/random.ts";

export const numerals = {
  fr: "un deux trois quatre cinq six sept huit".split(" "),
  de: "eins zwei drei vier fünf sechs sieben acht".split(" "),
  // A made-up variety, which differs in two words.
  "de-CH": "eins zwo drei vier föif sechs sieben acht".split(" "),
  en: "one two three four five six seven eight".split(" "),
};

/** Distinct runs of numerals, in each of the languages. */
export function counting(size, seed, ...languages) {
  const random = seededRandom(seed);
  const runs = new Set();
  while (runs.size < size) runs.add(Array.from({ length: 2 + random(3) }, () => random(8)).join(""));
  return [...runs].map((run) =>
    languages.map((language) => [...run].map((digit) => numerals[language][digit]).join(" ")),
  );
}

/** Learns to count in a few seconds. */
export const counter = {
  ...presets.tiny,
  ...{ layers: 1, width: 32, heads: 2, feedForward: 64, dropout: 0, batchTokens: 256 },
  ...{ learningRate: 0.01, warmup: 20, maxSteps: 400, validateEvery: 200 },
};

/** Monolingual text, which is stored as pairs without targets. */
export function textOf(rows, language) {
  const { target: _, ...corpus } = pairs(
    rows.map(([line]) => [line, ""]),
    { name: language, source: language, target: language },
  );
  return { ...corpus, type: "text" };
}
