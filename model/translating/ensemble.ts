import * as aten from "../../tensor/aten.ts";
import { scope } from "../../tensor/scope.ts";
import type { Decoder } from "./search.ts";
import { likeliest, type TorchDecoder } from "./torch-decoder.ts";

/** Decodes with the mean of the members' probabilities. */
export function ensembleOf(members: readonly TorchDecoder[]): Decoder {
  if (members.length === 1) return members[0]!;
  return {
    vocabularySize: members[0]!.vocabularySize,
    async start(sources) {
      for (const member of members) await member.start(sources);
    },
    step: async (ids, count) =>
      scope(() => {
        const logSum = members
          .map((member) => member.logProbabilitiesAfter(ids))
          .reduce((a, b) => aten.logAddExp(a, b));
        return likeliest(aten.addScalar_(logSum, -Math.log(members.length)), count);
      }),
    async reorder(rows, sentences) {
      for (const member of members) await member.reorder(rows, sentences);
    },
  };
}
