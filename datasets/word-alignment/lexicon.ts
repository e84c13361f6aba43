// Which words of a corpus translate which, and how often.
import { addCount } from "../../text/add-count.ts";
import { foldWord, splitWords } from "../../text/words.ts";
import type { Columns } from "../parquet.ts";
import { Sentences } from "./sentences.ts";
import { type AlignerOptions, WordAligner } from "./word-aligner.ts";

export interface LexiconEntry {
  /** Folded. */
  source: string;
  /** In its commonest spelling. */
  target: string;
  links: number;
  /** How often each word occurs in the corpus. */
  sourceCount: number;
  targetCount: number;
}

export const lexiconColumns = {
  source: "text",
  target: "text",
  links: "integer",
  sourceCount: "integer",
  targetCount: "integer",
} satisfies Record<keyof LexiconEntry, Columns[string]>;

export interface LearntEntry extends LexiconEntry {
  /** The source's commonest spelling. */
  spelling: string;
  /** That the source is translated by the target. */
  probability: number;
}

export interface LearningOptions extends AlignerOptions {
  wordsOf?(text: string): string[];
}

type Pairs = readonly { source: string; target: string }[];

/** Every linked pair of words. Those of one source word stand together, the most often linked first. */
export async function learnLexicon(
  batches: Iterable<Pairs> | AsyncIterable<Pairs>,
  { wordsOf = splitWords, ...options }: LearningOptions = {},
): Promise<LearntEntry[]> {
  const [sources, targets] = [new Sentences(), new Sentences()];
  const [sourceSpellings, targetSpellings] = [new Map<string, number>(), new Map<string, number>()];
  const foldedWords = (text: string, spellings: Map<string, number>) =>
    wordsOf(text).map((word) => {
      addCount(spellings, word);
      return foldWord(word);
    });
  for await (const batch of batches) {
    for (const pair of batch) {
      sources.add(foldedWords(pair.source, sourceSpellings));
      targets.add(foldedWords(pair.target, targetSpellings));
    }
  }

  const aligner = new WordAligner(sources, targets, options);
  const linksOf = sources.words.map(() => new Map<number, number>());
  for (let pair = 0; pair < sources.length; pair++) {
    const [source, target] = [sources.at(pair), targets.at(pair)];
    for (const [from, to] of aligner.align(source, target)) addCount(linksOf[source[from]!]!, target[to]!);
  }

  const [commonestSource, commonestTarget] = [commonestOf(sourceSpellings), commonestOf(targetSpellings)];
  return linksOf.flatMap((counts, source) =>
    [...counts]
      .sort((a, b) => b[1] - a[1] || aligner.probability(source, b[0]) - aligner.probability(source, a[0]))
      .map(([target, links]) => ({
        source: sources.words[source]!,
        target: commonestTarget.get(targets.words[target]!)!,
        links,
        sourceCount: sources.counts[source]!,
        targetCount: targets.counts[target]!,
        spelling: commonestSource.get(sources.words[source]!)!,
        probability: aligner.probability(source, target),
      })),
  );
}

const commonestOf = (spellings: Map<string, number>) =>
  new Map([...spellings].sort((a, b) => a[1] - b[1]).map(([word]) => [foldWord(word), word]));
