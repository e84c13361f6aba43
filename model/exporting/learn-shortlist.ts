import { Sentences } from "../../datasets/word-alignment/sentences.ts";
import { WordAligner } from "../../datasets/word-alignment/word-aligner.ts";
import { addCount } from "../../text/add-count.ts";
import { END_ID } from "../../text/subwords/pieces.ts";
import type { Vocabulary } from "../../text/subwords/vocabulary.ts";
import { encodePair, type TextPair } from "../batch.ts";
import type { Shortlist } from "./exported-graphs.ts";

const COMMONEST = 300;
const FOR_EACH_PIECE = 30;

/** Aligns the pairs' pieces. A source piece lists those that it is most often linked to, and the same piece. */
export function learnShortlist(pairs: Iterable<TextPair>, vocabulary: Vocabulary): Shortlist {
  const [sources, targets] = [new Sentences(), new Sentences()];
  for (const pair of pairs) {
    const { source, target } = encodePair(vocabulary, pair);
    sources.add(Array.from(source, String));
    targets.add(Array.from(target, String));
  }
  const aligner = new WordAligner(sources, targets);
  const links = sources.words.map(() => new Map<number, number>());
  for (let pair = 0; pair < sources.length; pair++) {
    const [source, target] = [sources.at(pair), targets.at(pair)];
    for (const [from, to] of aligner.align(source, target)) addCount(links[source[from]!]!, target[to]!);
  }

  const mostCounted = (counts: Iterable<[number, number]>, most: number) =>
    [...counts]
      .sort((a, b) => b[1] - a[1])
      .slice(0, most)
      .map(([word]) => Number(targets.words[word]));
  const targetIds = new Map(
    Array.from({ length: vocabulary.target.size }, (_, id) => [vocabulary.target.piece(id), id]),
  );
  const linked = Array.from({ length: vocabulary.source.size }, (_, id) => {
    // Names and numbers are copied, whether or not training showed them.
    const copy = id > END_ID ? targetIds.get(vocabulary.source.piece(id)) : undefined;
    const aligned = mostCounted(links[sources.numberOf(String(id))] ?? [], FOR_EACH_PIECE);
    return [...new Set(copy === undefined ? aligned : [copy, ...aligned])];
  });
  return { always: [END_ID, ...mostCounted(targets.counts.entries(), COMMONEST)], linked };
}
