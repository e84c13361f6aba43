// Which words of a corpus translate which, and how often.
import type { Columns } from "../parquet.ts";
import { Sentences } from "./sentences.ts";
import { type AlignerOptions, WordAligner } from "./word-aligner.ts";
import { foldWord, splitWords } from "./words.ts";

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

type Pairs = readonly { source: string; target: string }[];

/** Every linked pair of words. Those of one source word stand together, the most often linked first. */
export async function learnLexicon(
  batches: Iterable<Pairs> | AsyncIterable<Pairs>,
  options?: AlignerOptions,
): Promise<LexiconEntry[]> {
  const [sources, targets] = [new Sentences(), new Sentences()];
  const spellings = new Map<string, number>();
  for await (const batch of batches) {
    for (const pair of batch) {
      const words = splitWords(pair.target);
      for (const word of words) increment(spellings, word);
      targets.add(words.map(foldWord));
      sources.add(splitWords(pair.source).map(foldWord));
    }
  }

  const aligner = new WordAligner(sources, targets, options);
  const linksOf = sources.words.map(() => new Map<number, number>());
  for (let pair = 0; pair < sources.length; pair++) {
    const [source, target] = [sources.at(pair), targets.at(pair)];
    for (const [from, to] of aligner.align(source, target)) increment(linksOf[source[from]!]!, target[to]!);
  }

  const commonest = new Map([...spellings].sort((a, b) => a[1] - b[1]).map(([word]) => [foldWord(word), word]));
  return linksOf.flatMap((counts, source) =>
    [...counts]
      .sort((a, b) => b[1] - a[1] || aligner.probability(source, b[0]) - aligner.probability(source, a[0]))
      .map(([target, links]) => ({
        source: sources.words[source]!,
        target: commonest.get(targets.words[target]!)!,
        links,
        sourceCount: sources.counts[source]!,
        targetCount: targets.counts[target]!,
      })),
  );
}

function increment<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}
