// Matsumoto, Hayamizu and Tamura's study: do unaligned documents and Portuguese loanwords help a Tetun-English model?
import type { Corpus, Model, Splits } from "kunar";
import {
  align,
  compare,
  concat,
  exclude,
  experiment,
  overlap,
  sample,
  sharingWords,
  subwords,
  train,
  wordVectors,
} from "kunar";
import { choose, type Limited, once, withEffort } from "./choose.ts";
import { corpora, prepare } from "./tetun-data.ts";
import { scales } from "./tetun-settings.ts";

const parameters = {
  scale: ["small", "smoke", "paper"],
  data: "data",
  effort: 1,
  systems: "all",
  curve: true,
} as const;

export default experiment("tetun", parameters, ({ scale, data, effort, systems, curve: drawsCurve }) => {
  const { shape, words, parentPairs, ...settings } = scales[scale];
  const { bible, unaligned, everyday, portuguese, curve } = corpora(scale, data);
  const fit = (name: string, pairs: Splits, options: Limited) => train(name, pairs, withEffort(options, effort));

  // More data: sentences of the documents, paired by time warping of their lengths.
  function withMore(aligned: Corpus): Splits {
    const unseen = exclude(prepare(aligned), [bible, everyday]);
    return { ...bible, train: concat([bible.train, unseen], { name: "augmented" }) };
  }
  const augmented = withMore(align(unaligned, { method: "dtw" }));

  /** A recurrent model whose words and word vectors are learnt from all of `text`. */
  function recurrent(name: string, pairs: Splits, options: Limited, text = [pairs]): Model {
    const vocabulary = subwords(text, { wholeWords: true, shared: false, size: words, balance: true });
    const [source, target] = (["source", "target"] as const).map((side) =>
      wordVectors(text, { side, vocabulary, dimensions: shape.embeddingSize }),
    );
    return fit(name, pairs, { ...shape, ...options, vocabulary, embeddings: { source, target } });
  }

  // Loanwords: the parent learns from Portuguese pairs that hold a word which Tetun has too.
  overlap(bible, [portuguese]);
  const loanwords = sharingWords(portuguese, bible, { size: parentPairs });
  const parent = once(() => recurrent("parent", loanwords, settings.parent, [loanwords, bible]));

  const rows = {
    baseline: () => recurrent("baseline", bible, settings.alone),
    augmented: () => recurrent("augmented", augmented, settings.alone),
    pretrained: () => fit("pretrained", bible, { ...settings.child, from: parent() }),
    both: () => fit("both", augmented, { ...settings.child, from: parent() }),
    // "both" again, with Kunar's own aligner and defaults.
    kunar: () => fit("kunar", withMore(align(unaligned, { using: [bible] })), { ...settings.kunar, from: parent() }),
  };
  const note =
    scale === "paper"
      ? undefined
      : "The parent is mostly a Bible with the same English as the child's training verses, which flatters transfer.";
  const results = [compare(choose(rows, systems), { bible: bible.test, everyday }, { beam: 10, note })];
  if (!drawsCurve) return results;

  // How the score grows with the number of pairs.
  const bySize = curve.sizes.map((size) => [
    `pairs-${size}`,
    recurrent(`pairs-${size}`, sample(curve.data, { size }), settings.alone),
  ]);
  return [...results, compare(Object.fromEntries(bySize), curve.data.test, { name: "sizes", beam: 10, curve: true })];
});
