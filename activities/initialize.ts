import { readRows } from "../datasets/corpus.ts";
import { loadDescription, saveDescription, shapeOfModel } from "../model/saved-model.ts";
import { holdsOptimizer } from "../model/snapshot.ts";
import { extendVocabulary, measureCoverage, transferOptimizer, transferWeights } from "../model/transfer.ts";
import { checkFitsParent } from "../plan/architecture.ts";
import { UserError } from "../plan/errors.ts";
import { describeCoverage } from "../text/subwords/coverage.ts";
import { saveVocabulary, type Vocabulary } from "../text/subwords/vocabulary.ts";
import type { Step } from "./step.ts";

const countPieces = ({ source, target, shared }: Vocabulary) => source.size + (shared ? 0 : target.size);

export const initializeStep: Step<"initialize"> = {
  async run({ options, input, output }) {
    const parent = loadDescription(input("parent"));
    checkFitsParent(options.architecture, parent.architecture);
    if (options.inherit && !holdsOptimizer(input("optimizer"))) {
      throw new UserError('a model\'s folder holds no optimiser. Name the parent as "RUN/STEP", or drop "inherit".');
    }
    const coverage = await measureCoverage(parent.vocabulary, readRows(input("corpus"), ["source", "target"]));
    const vocabulary = extendVocabulary(parent.vocabulary, coverage);
    const child = { ...parent, vocabulary };
    const from = (role: string) => ({ folder: input(role), shape: shapeOfModel(parent) });
    const to = (name: string) => ({ folder: output(name), shape: shapeOfModel(child) });

    saveVocabulary(output("vocabulary"), vocabulary);
    saveDescription(output("model"), child);
    transferWeights(from("parent"), to("model"));
    if (options.inherit) transferOptimizer(from("optimizer"), to("optimizer"));

    const added = countPieces(vocabulary) - countPieces(parent.vocabulary);
    const sides = Object.entries(coverage).map(([side, measured]) => `${side}: ${describeCoverage(measured)}`);
    return { text: ["the parent's weights", ...sides].join("; "), added, coverage };
  },
};
