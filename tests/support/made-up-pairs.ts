import { seededRandom } from "../../tensor/random.ts";

/** Word-for-word translations between two languages that share no letter, with a few common words and many rare. */
export function madeUpPairs(count, { seed = 1, words = undefined } = {}) {
  const random = seededRandom(seed);
  const wordIn = (letters) => Array.from({ length: 3 + random(4) }, () => letters[random(letters.length)]).join("");
  const lexicon = Array.from({ length: 600 }, () => [wordIn("abcdefghiklmnoprstu"), wordIn("абвгдежзиклмнопрсту")]);
  return Array.from({ length: count }, () => {
    const chosen = Array.from(
      { length: words ?? 3 + random(8) + random(18) },
      () => lexicon[random(1 + random(1 + random(600)))],
    );
    return [0, 1].map(
      (side) =>
        `${chosen
          .map((entry) => entry[side])
          .join(" ")
          .replace(/^./, (first) => first.toUpperCase())}.`,
    );
  });
}
