import { chrf } from "../metrics/chrf.ts";
import { corpusScore } from "../metrics/metric.ts";
import type { Criterion } from "../plan/training.ts";
import { MAX_POSITIONS } from "../tensor/operations.ts";
import type { Weights } from "../tensor/weights.ts";
import type { Vocabulary } from "../text/subwords/vocabulary.ts";
import { byLength, countTargetTokens, cutIntoBatches, encodePair, type TextPair, withBatch } from "./batch.ts";
import { scoreLogits } from "./loss.ts";
import { searcherOn } from "./searcher.ts";
import { TorchDecoder } from "./torch-decoder.ts";
import type { ModelShape } from "./transformer.ts";
import { translateTexts } from "./translate.ts";

/** Perplexity and accuracy (in percent) are by target piece and unsmoothed. chrF is that of greedy translations. */
export type DevScores = Record<Criterion, number>;

const BATCH_TOKENS = 2048;

export async function scoreOnDev(
  model: { weights: Weights; shape: ModelShape },
  vocabulary: Vocabulary,
  dev: readonly TextPair[],
): Promise<DevScores> {
  model.weights.refresh();
  const decoder = new TorchDecoder(model.weights, model.shape);
  try {
    const examples = dev
      .map((pair) => encodePair(vocabulary, pair))
      .map(({ source, target }) => ({
        source: source.subarray(0, MAX_POSITIONS - 1),
        target: target.subarray(0, MAX_POSITIONS - 1),
      }))
      .sort(byLength);
    let loss = 0;
    let correct = 0;
    for (const batch of cutIntoBatches(examples, BATCH_TOKENS)) {
      const scored = withBatch(batch, model.weights.placement, ({ source, target, gold }) =>
        scoreLogits(decoder.model.logits(decoder.model.forward(source, target)), gold),
      );
      loss += scored.loss;
      correct += scored.correct;
    }
    const tokens = countTargetTokens(examples);
    const sources = dev.map(({ source }) => source);
    const references = dev.map(({ target }) => [target]);
    const searcher = searcherOn(decoder, model.weights.placement.device);
    const greedy = await translateTexts(searcher, vocabulary, sources, { beam: 1, lengthPenalty: 1 });
    const translations = greedy.map(([best]) => best!.text);
    return {
      // Capped, since JSON has no infinity.
      perplexity: Math.exp(Math.min(100, loss / tokens)),
      accuracy: (100 * correct) / tokens,
      chrf: corpusScore(chrf({}), translations, references),
    };
  } finally {
    decoder.free();
  }
}
