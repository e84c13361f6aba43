// How a parent's vocabulary grows for a child's text. The parent's pieces stay as they are.
import { type Coverage, CoverageMeter } from "../../text/subwords/coverage.ts";
import { growUnigram, withIdsOf, withoutLoss } from "../../text/subwords/grow-unigram.ts";
import { learnMore } from "../../text/subwords/learn.ts";
import type { Tokenizer } from "../../text/subwords/tokenizer.ts";
import type { Vocabulary } from "../../text/subwords/vocabulary.ts";
import { countWords } from "../../text/subwords/words.ts";
import type { TextPair } from "../batch.ts";

type SideName = keyof TextPair;

/** New pieces are learnt from the first rows, and few enough that a small corpus can teach them. */
const LEARNT_FROM = 100_000;
const ROOM = { merges: 1000, words: 10_000 };

/** With a piece for each letter alone, the child would read a script of its own letter by letter. */
const isForeign = ({ covered, knownWords }: Coverage) => (knownWords === undefined ? covered < 0.5 : knownWords < 0.8);

export async function extendVocabulary(given: Vocabulary, text: AsyncIterable<TextPair[]>, tags?: readonly string[]) {
  const isUnigram = given.source.rules.unigram !== undefined;
  const parent = isUnigram
    ? { ...given, source: withoutLoss(given.source, "source"), target: withoutLoss(given.target, "target") }
    : given;
  const meters = { source: new CoverageMeter(parent.source), target: new CoverageMeter(parent.target) };
  const sample: TextPair[] = [];
  for await (const pairs of text) {
    for (const pair of pairs) {
      meters.source.add(pair.source);
      meters.target.add(pair.target);
      if (sample.length < LEARNT_FROM) sample.push(pair);
    }
  }
  const coverage = { source: meters.source.result(), target: meters.target.result() };

  if (isUnigram) {
    // Each side cuts text in its own way, even where both have one table of ids.
    const grow = (tokenizer: Tokenizer, side: SideName) => {
      const letters = coverage[side].newLetters.map(({ letter }) => letter);
      const sentences = sample.map((pair) => pair[side]);
      return growUnigram(tokenizer, letters, sentences, ROOM.merges);
    };
    const source = grow(parent.source.extend([], tags), "source");
    if (!parent.shared) return { vocabulary: { ...parent, source, target: grow(parent.target, "target") }, coverage };
    const target = grow(withIdsOf(source, parent.target), "target");
    return { vocabulary: { source: withIdsOf(target, source), target, shared: true }, coverage };
  }

  function extend(tokenizer: Tokenizer, sides: SideName[]): Tokenizer {
    const tagged = tokenizer.extend([], sides.includes("source") ? tags : []);
    const foreign = sides.filter((side) => isForeign(coverage[side]));
    const words = () => countWords(foreign.flatMap((side) => sample.map((pair) => pair[side])));
    const grown =
      foreign.length > 0 ? learnMore(tagged, words(), ROOM[tokenizer.rules.wholeWords ? "words" : "merges"]) : tagged;
    return grown.extend(sides.flatMap((side) => coverage[side].newLetters.map(({ letter }) => letter)));
  }
  const source = extend(parent.source, parent.shared ? ["source", "target"] : ["source"]);
  const target = parent.shared ? source : extend(parent.target, ["target"]);
  return { vocabulary: { source, target, shared: parent.shared }, coverage };
}
