import { readRows } from "../../datasets/corpus.ts";
import { loadDescription, saveDescription } from "../../model/saved-model.ts";
import { extendVocabulary } from "../../model/training/child-vocabulary.ts";
import { holdsOptimizer } from "../../model/training/snapshot.ts";
import { commonPieces, transferOptimizer, transferWeights } from "../../model/training/transfer.ts";
import { withVectors } from "../../model/vectors/tables.ts";
import { checkFitsParent } from "../../plan/architecture.ts";
import { UserError } from "../../plan/errors.ts";
import { describeCoverage } from "../../text/subwords/coverage.ts";
import { loadVocabulary, saveVocabulary, type Vocabulary } from "../../text/subwords/vocabulary.ts";
import type { Step } from "../step.ts";

function countNewPieces(parent: Vocabulary, child: Vocabulary): number {
  const sides = child.shared ? (["source"] as const) : (["source", "target"] as const);
  return sides.reduce(
    (sum, side) => sum + child[side].size - commonPieces(parent[side], child[side]).inChild.length,
    0,
  );
}

export const initializeStep: Step<"initialize"> = {
  async run({ options, input, inputs, output }) {
    const parent = loadDescription(input("parent"));
    checkFitsParent(options.architecture, parent.architecture);
    if (options.inherit && !holdsOptimizer(input("optimizer"))) {
      throw new UserError('a model\'s folder holds no optimiser. Name the parent as "RUN/STEP", or drop "inherit".');
    }
    const [other] = inputs("vocabulary");
    const given = other ? loadVocabulary(other) : parent.vocabulary;
    const text = readRows(input("corpus"), ["source", "target"]);
    const { vocabulary, coverage } = await extendVocabulary(given, text, options.tags);
    const [vectors] = inputs("outputVectors");
    const predicted = vectors && {
      outputDimensions: await withVectors(vectors, (open) => open.description.dimensions),
    };
    const child = { ...parent, vocabulary, architecture: { ...parent.architecture, ...predicted } };
    const from = (role: string) => ({ folder: input(role), description: parent });
    const to = (name: string) => ({ folder: output(name), description: child });

    saveVocabulary(output("vocabulary"), vocabulary);
    saveDescription(output("model"), child);
    transferWeights(from("parent"), to("model"));
    if (options.inherit) transferOptimizer(from("optimizer"), to("optimizer"));

    const added = countNewPieces(parent.vocabulary, vocabulary);
    const sides = Object.entries(coverage).map(([side, measured]) => `${side}: ${describeCoverage(measured)}`);
    return { text: ["the parent's weights", ...sides].join("; "), added, coverage };
  },
};
