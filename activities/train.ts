import { join } from "node:path";
import { readRows } from "../datasets/corpus.ts";
import { type Columns, writeTable } from "../datasets/parquet.ts";
import type { TextPair } from "../model/batch.ts";
import type { Validation } from "../model/early-stopping.ts";
import { drawInitialWeights } from "../model/initial-weights.ts";
import { Learner } from "../model/learner.ts";
import { describeHardware, placementFor } from "../model/placement.ts";
import { loadDescription, loadWeights, saveDescription, shapeOfModel } from "../model/saved-model.ts";
import { loadOptimizer, saveOptimizer, saveWeights } from "../model/snapshot.ts";
import { countExamples, listBlocks } from "../model/token-files.ts";
import { runTraining, type TrainingEvent } from "../model/trainer.ts";
import { type DevScores, scoreOnDev } from "../model/validation.ts";
import { architectureSchema } from "../plan/architecture.ts";
import { UserError } from "../plan/errors.ts";
import type { Sides } from "../plan/handles.ts";
import { rehearses, sizedDefaults } from "../plan/sizing.ts";
import { trainingSchema } from "../plan/training.ts";
import { shapeOf } from "../tensor/host.ts";
import { compilePipeline } from "../text/pipeline.ts";
import { loadVocabulary } from "../text/subwords/vocabulary.ts";
import type { Step } from "./step.ts";

const curveColumns: Record<keyof Validation, Columns[string]> = {
  update: "integer",
  epoch: "integer",
  learningRate: "real",
  trainingLoss: "real",
  perplexity: "real",
  accuracy: "real",
  chrf: "real",
};

export const trainStep: Step<"train"> = {
  async run({ options: given, input, inputs, output, device, threads, checkpoints, signal, progress, record }) {
    const [[parent], [parentOptimizer]] = [inputs("model"), inputs("optimizer")];
    const stored = await Promise.all(inputs("tokens").map(listBlocks));
    const pairs = await countExamples(stored[0]!);
    const options = { ...sizedDefaults(pairs, parent !== undefined, given.rehearse), ...given };
    const rehearse = rehearses(pairs, given.rehearse);
    if (given.rehearse && !rehearse) stored.pop();
    const architecture = parent ? loadDescription(parent).architecture : architectureSchema.strip().parse(options);
    const vocabulary = loadVocabulary(input("vocabulary"));
    const description = { architecture, sides: options.sides, vocabulary };
    const corpora = stored.map((blocks, index) => ({ blocks, weight: options.weights[index]! }));
    const dev = await readDev(input("dev"), options.sides);
    const placement = placementFor(device, options.precision);
    const hardware = describeHardware(placement, threads);

    const learner = new Learner(shapeOfModel(description), options, placement);
    try {
      learner.start((weights) => (parent ? loadWeights(parent, weights) : drawInitialWeights(weights, options.seed)));
      if (parentOptimizer) loadOptimizer(parentOptimizer, learner.optimizer);

      const { updates, converged, validations, best, tokensPerSecond } = await runTraining({
        learner,
        training: options,
        data: { corpora, vocabulary },
        validate: () => scoreOnDev({ weights: learner.published, shape: learner.shape }, vocabulary, dev),
        checkpoints,
        savesInBackground: device !== "cpu",
        hardware,
        signal,
        onProgress: ({ update, ...speed }) =>
          progress({ done: update, total: options.maxSteps, unit: "updates", ...speed }),
        onEvent: (event) => record({ type: event.type, message: describeEvent(event, hardware), data: { ...event } }),
      });

      saveDescription(output("model"), description);
      saveWeights(output("model"), learner.published.master);
      saveOptimizer(output("optimizer"), learner.optimizer);
      await writeTable(join(output("curve"), "curve.parquet"), curveColumns, validations);
      const ending = converged ? "converged" : "step limit";
      const how = rehearse ? `${ending}, rehearsing the parent's pairs` : ending;
      const text = `best at update ${best.update} of ${updates} (${how}): dev ${describeScores(best)}`;
      const settings = { ...architecture, ...trainingSchema.strip().parse(options), ...(parent && { rehearse }) };
      const parameters = shapeOf(learner.weights.master.flat)[0];
      return { text, updates, converged, best, hardware, tokensPerSecond, parameters, settings };
    } finally {
      learner.free();
    }
  },
};

/** From the originals, so that a user's own dev files need not have gone through the same steps. */
async function readDev(folder: string, sides: Sides): Promise<TextPair[]> {
  const prepare = { source: compilePipeline(sides.source.pipeline), target: compilePipeline(sides.target.pipeline) };
  const dev: TextPair[] = [];
  for await (const rows of readRows(folder, ["originalSource", "originalTarget"])) {
    for (const row of rows) {
      dev.push({ source: prepare.source(row.originalSource), target: prepare.target(row.originalTarget) });
    }
  }
  if (dev.length === 0) throw new UserError('the dev set is empty. Give split() a "dev" of at least one pair.');
  return dev;
}

function describeScores({ chrf, perplexity, accuracy }: DevScores): string {
  return `chrF ${chrf.toFixed(1)}, perplexity ${perplexity.toFixed(2)}, accuracy ${accuracy.toFixed(1)}%`;
}

function describeEvent(event: TrainingEvent, hardware: string): string {
  switch (event.type) {
    case "validation":
      return `update ${event.update}: dev ${describeScores(event)}${event.best ? " (best so far)" : ""}`;
    case "checkpoint":
      return `saved a checkpoint at update ${event.update}`;
    case "damaged":
      return `the checkpoint of update ${event.update} is damaged, and is passed over`;
    case "resumed": {
      const change = event.hardwareBefore === hardware ? "" : `, now on ${hardware} (before: ${event.hardwareBefore})`;
      return `resumed from update ${event.update}${change}`;
    }
  }
}
