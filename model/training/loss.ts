// Cross-entropy with label smoothing, as PyTorch defines it: the gold piece gets 1 - e + e/V, and every other e/V.
import * as aten from "../../tensor/aten.ts";
import { DType, type Tensor } from "../../tensor/bridge.ts";
import { shapeOf } from "../../tensor/host.ts";
import { free, scope } from "../../tensor/scope.ts";

const SMALLEST_PROBABILITY = 1e-37;

/**
 * The summed loss's gradient has a closed form, softmax minus target, which is several times cheaper than
 * differentiating the loss. Rows of `logits` beyond `gold` are filler. It frees `logits`.
 * `loss` is the summed negative log-likelihood, without smoothing.
 */
export function smoothedGradient(
  logits: Tensor,
  gold: Tensor,
  smoothing: number,
  device: string,
  fp16Factor?: Tensor,
): { gradient: Tensor; loss: Tensor } {
  return scope(() => {
    const [rows, pieces] = shapeOf(logits) as [number, number];
    const tokens = shapeOf(gold)[0]!;
    // Small probabilities fit fp16 only once they are scaled.
    const gradient = fp16Factor ? aten.softmax(logits, -1, DType.float32) : aten.softmaxInto(logits, -1, false, logits);
    free(logits);
    const real = aten.narrow(gradient, 0, 0, tokens);
    // By flat index, because a CPU's scatter copies the whole of a bf16 tensor.
    const goldCells = aten.add(gold, aten.arange(tokens, DType.int64, undefined, device), pieces);
    const ofGold = aten.take(real, goldCells);
    aten.put_(real, goldCells, aten.addScalar(ofGold, smoothing - 1));
    if (smoothing > 0) aten.addScalar_(real, -smoothing / pieces);
    if (tokens < rows) aten.fill_(aten.narrow(gradient, 0, tokens, rows - tokens), 0);
    const logLikelihood = aten.log(aten.clamp(aten.to(ofGold, DType.float32), SMALLEST_PROBABILITY));
    const loss = aten.mulScalar_(aten.sum(logLikelihood), -1);
    return { gradient: fp16Factor ? aten.to(aten.mul_(gradient, fp16Factor), DType.float16) : gradient, loss };
  });
}

/** Rows of `logits` beyond `gold` are filler. */
export function goldLogProbabilities(logits: Tensor, gold: Tensor): { ofAll: Tensor; ofGold: Tensor } {
  const tokens = shapeOf(gold)[0]!;
  const ofAll = aten.logSoftmax(aten.narrow(logits, 0, 0, tokens), -1, DType.float32);
  return { ofAll, ofGold: aten.gather(ofAll, 1, aten.view(gold, [tokens, 1])) };
}

/** The summed negative log-likelihood, and how many gold pieces were the likeliest. */
export function scoreLogits(logits: Tensor, gold: Tensor): { loss: number; correct: number } {
  return scope(() => {
    const { ofAll, ofGold } = goldLogProbabilities(logits, gold);
    return {
      loss: -aten.item(aten.sum(ofGold)),
      correct: aten.item(aten.sum(aten.equal(gold, aten.argmax(ofAll, 1)))),
    };
  });
}
