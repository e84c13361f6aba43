// The kernel itself exists only on a card. On a CPU, a plain one with the same contract stands in for it.
import { afterEach, describe, expect, test, vi } from "vitest";
import * as aten from "../../tensor/aten.ts";
import { attend, attendBackward } from "../../tensor/attention.ts";
import { DType } from "../../tensor/bridge.ts";
import { shapeOf, toIntegers } from "../../tensor/host.ts";
import { agreesWithPadded, canAttendPacked } from "../../tensor/packed-attention.ts";
import { device } from "../support/tiny-model.ts";

vi.mock("../../tensor/aten.ts", { spy: true });
const real = await vi.importActual("../../tensor/aten.ts");
afterEach(() => {
  aten.flashAttention.mockReset();
  aten.flashAttentionBackward.mockReset();
});

const placement = { device: "cpu", dtype: DType.float32 };

/** [rows, heads, size] to [1, heads, length, size] for each sentence. */
function sentencesOf(rows, starts) {
  const offsets = [...toIntegers(starts)];
  return offsets.slice(1).map((end, index) => {
    const own = aten.narrow(rows, 0, offsets[index], end - offsets[index]);
    return aten.transpose(aten.reshape(own, [1, ...shapeOf(own)]), 1, 2);
  });
}

function joined(sentences) {
  const [rows] = aten.unbind(aten.transpose(aten.cat(sentences, 2), 1, 2), 0);
  return aten.contiguous(rows);
}

function attendEach(queries, keys, values, queryStarts, keyStarts, longest, causal) {
  const [ownKeys, ownValues] = [keys, values].map((rows) => sentencesOf(rows, keyStarts));
  return sentencesOf(queries, queryStarts).map((own, index) => {
    const length = shapeOf(own)[2];
    expect(length).toBeLessThanOrEqual(longest);
    const mask = causal ? aten.triu(aten.full([length, length], -1e9, DType.float32, undefined, "cpu"), 1) : undefined;
    return attend([own, ownKeys[index], ownValues[index]], mask);
  });
}

function standIn({ ignoresCausal = false } = {}) {
  // The real operators get as far as looking for a card, so the arguments fit their signatures.
  const lacksOnlyACard = (call) => expect(call).toThrow(/with arguments from the 'CPU' backend/);
  aten.flashAttention.mockImplementation((...given) => {
    lacksOnlyACard(() => flash.forward(...given));
    const [q, k, v, queryStarts, keyStarts, longest, , , causal] = given;
    const results = attendEach(q, k, v, queryStarts, keyStarts, longest, causal && !ignoresCausal);
    return [joined(results.map(({ output }) => output)), aten.alias(q), aten.alias(q), aten.alias(q)];
  });
  aten.flashAttentionBackward.mockImplementation((...given) => {
    lacksOnlyACard(() => flash.backward(...given));
    const [gradient, q, k, v, , , queryStarts, keyStarts, longest, , , causal] = given;
    const gradients = sentencesOf(gradient, queryStarts);
    const each = attendEach(q, k, v, queryStarts, keyStarts, longest, causal).map(({ attended }, index) => {
      const into = [attended.queries, attended.keys, attended.values].map((part) =>
        aten.empty(shapeOf(part), DType.float32, undefined, "cpu"),
      );
      attendBackward(gradients[index], attended, into);
      return into;
    });
    return [0, 1, 2].map((part) => joined(each.map((parts) => parts[part])));
  });
}

const flash = { forward: real.flashAttention, backward: real.flashAttentionBackward };

describe("the trial of packed attention", () => {
  test("passes a kernel that keeps the contract, in outputs and gradients", () => {
    standIn();
    expect(agreesWithPadded(placement, 8)).toBe(true);
    expect(aten.flashAttentionBackward).toHaveBeenCalledTimes(2);
  });

  test("fails a kernel that gives other numbers", () => {
    standIn({ ignoresCausal: true });
    expect(agreesWithPadded(placement, 8)).toBe(false);
  });

  test("fails where there is no kernel, and passes on a card", () => {
    expect(agreesWithPadded(placement, 8)).toBe(false);
    expect(canAttendPacked({ device, dtype: DType.bfloat16 }, 64)).toBe(device !== "cpu");
  });
});
