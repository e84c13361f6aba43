import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type Lexicon, type Script, totalOf } from "./lexicon.ts";

/** In characters. A dictionary's longer entries are phrases. */
const LONGEST_ENTRY = 6;
const LONGEST_LEARNT = 4;

/** About the sum of the counts in jieba's list. */
const JIEBA_TOTAL = 60_000_000;
/** The most that one occurrence adds to them, so that a small text cannot overrule the list. */
const HEAVIEST_OCCURRENCE = 200;

const lengthOf = (word: string) => [...word].length;

/**
 * jieba's own list is modern and in simplified characters, so the lexicon's counts are added to it. Its guesser of
 * unknown words was trained on such text too, and stays off.
 */
export function chineseCutter(lexicon: Lexicon): (run: string) => string[] {
  // It is native code, which only Han text should load.
  const require = createRequire(import.meta.url);
  const { Jieba } = require("@node-rs/jieba") as typeof import("@node-rs/jieba");
  const list = readFileSync(require.resolve("@node-rs/jieba/dict.txt"));
  const scale = Math.min(HEAVIEST_OCCURRENCE, JIEBA_TOTAL / totalOf(lexicon));
  const counts = new Map(Array.from(lexicon, ([word, weight]) => [word, Math.ceil(scale * weight)]));
  for (const [, word, count] of list.toString().matchAll(/^(\S+) (\d+)/gm)) {
    if (counts.has(word!)) counts.set(word!, counts.get(word!)! + Number(count));
  }
  const jieba = Jieba.withDict(list);
  jieba.loadDict(Buffer.from(Array.from(counts, ([word, count]) => `${word} ${count}\n`).join("")));
  return (run) => jieba.cut(run, false);
}

export const chinese: Script = {
  runs: /\p{sc=Han}+/gu,
  wordsOfEntry: (run) => (lengthOf(run) > 1 && lengthOf(run) <= LONGEST_ENTRY ? [run] : []),
  firstCounts: () => new Map(),
  reader: chineseCutter,
  join: (left, right) => (lengthOf(left + right) <= LONGEST_LEARNT ? left + right : undefined),
};
