import { bleu } from "../../metrics/bleu.ts";
import { chooseTokenizer } from "../../metrics/choose-tokenizer.ts";
import { chrf } from "../../metrics/chrf.ts";
import { corpusScore } from "../../metrics/metric.ts";
import type { Criterion } from "../../plan/training.ts";
import type { Weights } from "../../tensor/weights.ts";
import type { Vocabulary } from "../../text/subwords/vocabulary.ts";
import { countTargetTokens, encodePair, type SourceText, scoringBatches, withBatch } from "../batch.ts";
import type { ModelShape } from "../network.ts";
import { searcherOn } from "../translating/searcher.ts";
import { TorchDecoder } from "../translating/torch-decoder.ts";
import { translateTexts } from "../translating/translate.ts";
import { scoreLogits } from "./loss.ts";

/** Perplexity and accuracy (in percent) are by target piece and unsmoothed. chrF and BLEU are of greedy translations. */
export type DevScores = Record<Exclude<Criterion, "bleu">, number> & { bleu?: number };

export interface DevPair {
  source: SourceText;
  target: string;
}

/** BLEU is scored only if its language is given. */
export async function scoreOnDev(
  model: { weights: Weights; shape: ModelShape },
  vocabulary: Vocabulary,
  dev: readonly DevPair[],
  bleuIn?: string,
): Promise<DevScores> {
  model.weights.refresh();
  const decoder = new TorchDecoder(model.weights, model.shape);
  try {
    const batches = scoringBatches(dev.map((pair) => encodePair(vocabulary, pair)));
    let loss = 0;
    let correct = 0;
    for (const batch of batches) {
      const scored = withBatch(batch, model.weights.placement, ({ source, target, gold }) =>
        scoreLogits(decoder.model.logits(decoder.model.forward(source, target)), gold),
      );
      loss += scored.loss;
      correct += scored.correct;
    }
    const tokens = countTargetTokens(batches.flat());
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
      ...(bleuIn && { bleu: corpusScore(bleu(chooseTokenizer(bleuIn, references.flat())), translations, references) }),
    };
  } finally {
    decoder.free();
  }
}
