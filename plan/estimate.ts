// What a plan's steps will cost, to within a factor of a few. docs/upkeep.md says where the rates come from.
import { type Architecture, layerWeightsOf } from "./architecture.ts";
import type { StepKind } from "./kinds.ts";
import { isKind, type OutputRef, type Plan, type PlanStep } from "./plan.ts";
import { sizedDefaults } from "./sizing.ts";

export interface Machine {
  card: boolean;
  cores: number;
  /** Whether the processor computes bf16 in hardware. */
  bfloat16: boolean;
}

/** What only the store, or the user's files, can say. */
export interface Facts {
  isCached(step: string): boolean;
  /** Counted if the step has finished, and guessed from its files if it reads some. */
  rowsOf(output: OutputRef): number | undefined;
  savedShapeOf(step: PlanStep<"load">): Architecture | undefined;
  /** Of its furthest checkpoint. */
  updatesDone(step: string): number;
}

export interface Cost {
  /** A training's range from its soonest early stop to its step limit. Other steps have one figure twice. */
  seconds: [least: number, most: number];
  bytes: number;
}

const coreFlops = { bf16: 250e9, fp32: 100e9 };
const cardFlops = 50e12;
/** Small models wait for the host, and not for arithmetic. */
const secondsPerBatch = 0.02;
const secondsPerStep = 0.3;
const piecesPerSentence = 20;
const publishedPieces = 60_000;
const bytesPerRow = 190;

/** A row's microseconds on one core, and the copies of it that are stored. */
const perRow: Partial<Record<StepKind, [microseconds: number, copies: number]>> = {
  read: [4, 2],
  opus: [4, 1],
  normalize: [4, 1],
  transliterate: [4, 1],
  filter: [6, 1],
  exclude: [6, 1],
  split: [11, 1],
  tag: [4, 1],
  reverse: [1, 1],
  encode: [7, 0.5],
  annotate: [60, 1],
  segmenter: [40, 0],
  induce: [200, 0],
  wordVectors: [300, 0],
};

export function estimateCosts(plan: Plan, machine: Machine, facts: Facts): Map<string, Cost> {
  const steps = new Map(plan.steps.map((step) => [step.name, step]));
  const sourceOf = (step: PlanStep, role: string) => steps.get(step.inputs[role]?.[0]?.step ?? "");
  const rowsIn = new Map<string, number>();
  const sumOf = (refs: OutputRef[] = []) => refs.reduce((sum, ref) => sum + rowsOf(ref), 0);

  function rowsOf(ref: OutputRef): number {
    const step = steps.get(ref.step)!;
    const rows = rowsIn.get(ref.step)!;
    const known = facts.rowsOf(ref);
    if (known !== undefined) return known;
    if (isKind(step, "sample")) return Math.min(rows, step.options.size);
    if (!isKind(step, "split")) return rows;
    const { dev, test } = step.options;
    if (ref.output === "train") return Math.max(0, rows - dev - test);
    return (ref.output === "dev" ? dev : test) + sumOf(step.inputs[ref.output]);
  }

  function rowsTakenBy(step: PlanStep): number {
    if (isKind(step, "pairs")) return step.options.rows.length;
    if (isKind(step, "opus")) {
      return (step.options.archives ?? []).reduce((sum, { pairs, kilobytes }) => sum + (pairs ?? kilobytes * 15), 0);
    }
    if (isKind(step, "read")) return facts.rowsOf({ step: step.name, output: "corpus" }) ?? 0;
    return sumOf(step.inputs.corpus ?? step.inputs.corpora ?? step.inputs.documents ?? step.inputs.dictionary);
  }

  const settings = new Map<string, ReturnType<typeof sizedDefaults>>();
  function settingsOf({ name, inputs, options }: PlanStep<"train">) {
    if (!settings.has(name)) {
      settings.set(name, {
        ...sizedDefaults(rowsOf(inputs.tokens![0]!), Boolean(inputs.model?.length), options.rehearse),
        ...options,
      });
    }
    return settings.get(name)!;
  }

  /** The weights that take part in the products for each token. */
  function weightsOf(step: PlanStep): number {
    const parent = sourceOf(step, "model") ?? sourceOf(step, "parent");
    if (parent) return weightsOf(parent);
    const published = isKind(step, "pretrained") && step.options.facts?.architecture;
    if (published) return layerWeightsOf(published) + publishedPieces * published.width;
    const shape = isKind(step, "train") ? settingsOf(step) : isKind(step, "load") && facts.savedShapeOf(step);
    const sizes = shape || sizedDefaults(0, false);
    const vocabulary = sourceOf(step, "vocabulary");
    const pieces = vocabulary && isKind(vocabulary, "subwords") ? vocabulary.options.size : 8000;
    return layerWeightsOf(sizes) + pieces * sizes.width;
  }

  function flopsFor(precision: string): number {
    if (machine.card) return cardFlops;
    return machine.cores * coreFlops[machine.bfloat16 && precision !== "fp32" ? "bf16" : "fp32"];
  }

  function trainingCost(step: PlanStep<"train">): Cost {
    const { batchTokens, accumulate, maxSteps, validateEvery, patience, precision } = settingsOf(step);
    const weights = weightsOf(step);
    // Two operations for each weight forwards, and four backwards.
    const perUpdate = accumulate * Math.max(secondsPerBatch, (6 * weights * batchTokens) / flopsFor(precision));
    const until = (updates: number) => Math.max(0, updates - facts.updatesDone(step.name)) * perUpdate;
    const soonest = Math.min(maxSteps, (patience + 1) * validateEvery);
    // The result, two checkpoints and the best: each has fp32 weights and Adam's two moments.
    return { seconds: [until(soonest), until(maxSteps)], bytes: 4 * 12 * weights };
  }

  function costOf(step: PlanStep): Cost {
    if (isKind(step, "train")) return trainingCost(step);
    if (isKind(step, "pretrained")) return { seconds: [10, 10], bytes: 4 * weightsOf(step) };
    const rows = rowsIn.get(step.name)!;
    const [microseconds, copies] = perRow[step.kind] ?? [0, 0];
    let seconds = secondsPerStep + (rows * microseconds) / 1e6 / machine.cores;
    if (isKind(step, "translate")) {
      // Search keeps a processor about a quarter as busy as training does.
      const weights = step.inputs.model!.reduce((sum, ref) => sum + weightsOf(steps.get(ref.step)!), 0);
      seconds += (4 * 2 * weights * rows * piecesPerSentence * step.options.beam) / flopsFor("auto");
    }
    return { seconds: [seconds, seconds], bytes: rows * copies * bytesPerRow };
  }

  for (const step of plan.steps) rowsIn.set(step.name, rowsTakenBy(step));
  return new Map(plan.steps.filter(({ name }) => !facts.isCached(name)).map((step) => [step.name, costOf(step)]));
}
