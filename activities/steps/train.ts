import { join } from "node:path";
import { type Columns, writeTable } from "../../datasets/parquet.ts";
import { readDescriptionFile } from "../../model/description-file.ts";
import { saveDescription, shapeOfModel } from "../../model/saved-model.ts";
import type { Validation } from "../../model/training/early-stopping.ts";
import { Learner } from "../../model/training/learner.ts";
import { describeHardware, placementFor } from "../../model/training/placement.ts";
import { loadOptimizer, saveOptimizer, saveWeights } from "../../model/training/snapshot.ts";
import { countExamples, listBlocks } from "../../model/training/token-files.ts";
import { runTraining, type TrainingEvent } from "../../model/training/trainer.ts";
import { type DevScores, scoreOnDev } from "../../model/training/validation.ts";
import { checkOptionsApply } from "../../plan/architecture.ts";
import { UserError } from "../../plan/errors.ts";
import { publishedDefaults, recurrentDefaults, rehearses, sizedDefaults } from "../../plan/sizing.ts";
import { trainingSchema } from "../../plan/training.ts";
import { shapeOf } from "../../tensor/host.ts";
import type { Step } from "../step.ts";
import { readDevSet } from "./dev-set.ts";
import { startingPoint } from "./starting-weights.ts";

const curveColumns: Record<Exclude<keyof Validation, "bleu">, Columns[string]> = {
  update: "integer",
  epoch: "integer",
  learningRate: "real",
  trainingLoss: "real",
  perplexity: "real",
  accuracy: "real",
  chrf: "real",
};

export const trainStep: Step<"train"> = {
  async run(context) {
    const { options: given, inputs, output, device, threads, checkpoints, signal, progress, record } = context;
    const [[parent], [parentOptimizer]] = [inputs("model"), inputs("optimizer")];
    const stored = await Promise.all(inputs("tokens").map(listBlocks));
    const pairs = await countExamples(stored[0]!);
    const inherited = parent ? readDescriptionFile(parent) : undefined;
    const isLstm = (inherited?.architecture ?? given).architecture === "lstm";
    const sized = sizedDefaults(pairs, parent !== undefined, given.rehearse);
    const options = {
      ...sized,
      ...(isLstm && recurrentDefaults),
      ...(inherited?.published && publishedDefaults),
      ...given,
    };
    const rehearse = rehearses(pairs, given.rehearse);
    if (given.rehearse && !rehearse) stored.pop();
    const { description, fill } = await startingPoint(context, options, stored.flat());
    const { architecture, vocabulary } = description;
    checkOptionsApply(given, architecture);
    if (options.noise && !vocabulary.shared) {
      throw new UserError("pre-training reads and writes the same text, and so needs a shared vocabulary.");
    }
    const corpora = stored.map((blocks, index) => {
      const isRehearsed = rehearse && index === stored.length - 1;
      return { blocks, weight: options.weights[index]!, noise: isRehearsed ? options.rehearsedNoise : options.noise };
    });
    const dev = await readDevSet(inputs("dev"), description, options.noise);
    const bleuIn = options.stopOn.includes("bleu") ? options.sides.target.language : undefined;
    const placement = placementFor(device, options.precision);
    const hardware = describeHardware(placement, threads);

    const learner = new Learner(shapeOfModel(description), options, placement);
    try {
      learner.start(fill);
      if (parentOptimizer) loadOptimizer(parentOptimizer, learner.optimizer);

      const { updates, converged, validations, best, tokensPerSecond } = await runTraining({
        learner,
        training: options,
        data: { corpora, vocabulary },
        validate: () => scoreOnDev({ weights: learner.published, shape: learner.shape }, vocabulary, dev, bleuIn),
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
      await writeTable(
        join(output("curve"), "curve.parquet"),
        { ...curveColumns, ...(bleuIn && { bleu: "real" }) },
        validations,
      );
      const ending = converged ? "converged" : "step limit";
      const how = rehearse ? `${ending}, rehearsing the parent's ${options.rehearsedNoise ? "text" : "pairs"}` : ending;
      const text = `best at update ${best.update} of ${updates} (${how}): dev ${describeScores(best)}`;
      const settings = { ...architecture, ...trainingSchema.strip().parse(options), ...(parent && { rehearse }) };
      const parameters = shapeOf(learner.weights.master.flat)[0];
      return { text, updates, converged, best, hardware, tokensPerSecond, parameters, settings };
    } finally {
      learner.free();
    }
  },
};

function describeScores({ bleu, chrf, perplexity, accuracy }: DevScores): string {
  return `${bleu === undefined ? "" : `BLEU ${bleu.toFixed(1)}, `}chrF ${chrf.toFixed(1)}, perplexity ${perplexity.toFixed(2)}, accuracy ${accuracy.toFixed(1)}%`;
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
