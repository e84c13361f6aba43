import { setImmediate } from "node:timers/promises";
import type { PairScore } from "../../datasets/pair-scores.ts";
import * as aten from "../../tensor/aten.ts";
import { toFloats } from "../../tensor/host.ts";
import type { Weights } from "../../tensor/weights.ts";
import type { Vocabulary } from "../../text/subwords/vocabulary.ts";
import { encodePair, scoringBatches, type TextPair, withBatch } from "../batch.ts";
import { goldLogProbabilities } from "../training/loss.ts";
import type { TorchDecoder } from "./torch-decoder.ts";

/** How likely the members find each target, by the mean of their probabilities for each piece. */
export async function likelihoodsOf(
  members: readonly { weights: Weights; decoder: TorchDecoder }[],
  vocabulary: Vocabulary,
  pairs: readonly TextPair[],
  signal: AbortSignal,
): Promise<PairScore[]> {
  const scores = new Array<PairScore>(pairs.length);
  for (const batch of scoringBatches(pairs.map((pair, row) => ({ ...encodePair(vocabulary, pair), row })))) {
    const byPiece = withBatch(batch, members[0]!.weights.placement, ({ source, target, gold }) => {
      const each = members.map(
        ({ decoder: { model } }) => goldLogProbabilities(model.logits(model.forward(source, target)), gold).ofGold,
      );
      return toFloats(
        aten.addScalar(
          each.reduce((a, b) => aten.logAddExp(a, b)),
          -Math.log(members.length),
        ),
      );
    });
    let start = 0;
    for (const { target, row } of batch) {
      const pieces = target.length + 1;
      scores[row] = { logProbability: byPiece.subarray(start, start + pieces).reduce((sum, one) => sum + one), pieces };
      start += pieces;
    }
    await setImmediate();
    signal.throwIfAborted();
  }
  return scores;
}
