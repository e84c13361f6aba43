// Large Hindi-English files for the corpus benchmarks, with the faults of crawled text.
import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { type Random, seededRandom } from "../tensor/random.ts";
import { sampleText } from "./sample-text.ts";

const languages = ["hi", "en"] as const;

/** Makes the next pair. Its text is UTF-8 held a byte to a character, which is far quicker to join and write. */
export type PairMaker = () => [string, string];

/** Pairs of about ten words a side, each made of two stretches of a long generated text. */
export function generatedPairs(): PairMaker {
  const random = seededRandom(2);
  const [hindi, english] = languages.map((language) => stretchMaker(sampleText(language, 60_000).join(" "), random));
  let last: [string, string] = ["", ""];
  return () => {
    const [first, second] = [3 + random(5), 3 + random(5)];
    const source = `${hindi!(first)} ${hindi!(second)}`;
    const target = `${english!(first)} ${english!(second)}`;
    const fault = random(200);
    if (fault < 6) return last;
    if (fault === 6) return [source, ""];
    if (fault === 7) return [target, target];
    if (fault === 8) return [source, `<b>${target}</b>`];
    if (fault === 9) return [source, english!(80)];
    last = [source, target];
    return last;
  };
}

function stretchMaker(text: string, random: Random): (words: number) => string {
  const bytes = Buffer.from(` ${text} `).toString("latin1");
  const spaces = Int32Array.from(bytes.matchAll(/ /g), ({ index }) => index);
  return (words) => {
    const first = random(spaces.length - words);
    return bytes.slice(spaces[first]! + 1, spaces[first + words]);
  };
}

/** Real pairs, over and over. Later copies end in their number, so that they are no duplicates. */
export function realPairs(data: string): PairMaker {
  const [sources, targets] = languages.map((language) =>
    gunzipSync(readFileSync(join(data, "mix-hi-en", `train.${language}.gz`)))
      .toString("latin1")
      .split("\n")
      .slice(0, -1),
  );
  let made = 0;
  return () => {
    const [copy, line] = [Math.floor(made / sources!.length), made++ % sources!.length];
    const ending = copy > 0 ? ` ${copy}` : "";
    return [sources![line] + ending, targets![line] + ending];
  };
}

/** Writes PREFIX.hi and PREFIX.en. */
export function writePairFiles(prefix: string, count: number, nextPair: PairMaker): void {
  const files = languages.map((language) => openSync(`${prefix}.${language}`, "w"));
  for (let left = count; left > 0; left -= 2000) {
    const pairs = Array.from({ length: Math.min(left, 2000) }, nextPair);
    files.forEach((file, side) => {
      writeSync(file, `${pairs.map((pair) => pair[side]).join("\n")}\n`, null, "latin1");
    });
  }
  for (const file of files) closeSync(file);
}
