import { z } from "zod";
import type { Architecture } from "../architecture.ts";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Corpus, expectHandle, isHandle, type Model, type Sides, type Splits, trainingPart } from "../handles.ts";
import { checkCanBeMixed, rehearsedBy } from "../mixing.ts";
import type { Noise } from "../noise.ts";
import { countSchema, parseName, parseOptions } from "../options.ts";
import { isShaped, type Origin, originOf, originSchema } from "../origin.ts";
import type { OutputRef, PlanStep } from "../plan.ts";
import { type Rehearse, type SizedOption, sizedOptions, sizingFingerprint } from "../sizing.ts";
import { withTagsOf } from "../tags.ts";
import { type PairStream, type TextStream, tokensOf } from "../token-streams.ts";
import { type Training, trainingSchema } from "../training.ts";

export const trainSchema = z.strictObject({
  ...originSchema.shape,
  mix: z
    .array(
      z.strictObject({
        data: z.custom<Corpus | Splits>((value) => isHandle(value, "corpus", "splits"), "give a corpus or a split"),
        weight: z.number().positive().default(1),
      }),
    )
    .readonly()
    .default([])
    .describe("More corpora to train on. Each fills a part of every batch by its weight; the main corpus weighs 1"),
  rehearse: z
    .boolean()
    .optional()
    .describe(
      "Go on training on the parent's pairs or text too, with the child's weight. By default a child with few pairs does, on pairs",
    ),
  maxLength: countSchema
    .max(1000)
    .default(192)
    .describe("Leave out training pairs with more pieces than this on a side"),
  ...trainingSchema.shape,
});

export type TrainSettings = z.input<typeof trainSchema>;

/** What is absent is sized from the data, or comes from the parent. */
export interface TrainOptions extends Omit<Training, SizedOption>, Partial<Pick<Training, SizedOption> & Architecture> {
  sides: Sides;
  /** One for each input of `tokens`. */
  weights: number[];
  /** The last input of `tokens` is then the parent's corpus. */
  rehearse?: Rehearse;
  /** That corpus is then monolingual text, to be restored from this noise. */
  rehearsedNoise?: Noise;
  sizing?: string;
  /** The inputs `tokens` and `dev` are then monolingual text, as `annotate` writes it. */
  noise?: Noise;
}

/** The inputs that bring a training new pairs. A rehearsed corpus is its parent's, and may even go unused. */
export const ownTokensOf = ({ inputs, options }: PlanStep<"train">): OutputRef[] =>
  options.rehearse ? inputs.tokens!.slice(0, -1) : inputs.tokens!;

/** Trains a model until it stops improving on the dev set, and returns its best checkpoint. */
export function train(name: string, data: Splits, options: TrainSettings = {}): Model {
  const where = labelOf("train", parseName("train", name));
  const { train: corpus, dev } = expectHandle(where, data, "splits");
  const settings = parseOptions(where, trainSchema, options);
  const { from: parent, maxLength, mix } = settings;
  const corpora = [corpus, ...mix.map((other) => trainingPart(other.data))];
  const rehearsed = rehearsedBy(where, corpus, settings);
  const training = learningOf(where, options, rehearsed && (settings.rehearse || "if-few"));
  checkCanBeMixed(where, corpora, 'in "mix"');
  const origin = originOf({ where, name, settings, given: options, data: corpora });

  const streams = [
    ...corpora.map((corpus, index) => ({ corpus, maxLength, weight: mix[index - 1]?.weight ?? 1 })),
    ...(rehearsed ? [{ ...rehearsed, weight: 1 }] : []),
  ];
  const tokens = streams.map((stream) => tokensOf(stream, origin.inputs.vocabulary));
  const sides = withTagsOf(corpus, [...corpora, ...(parent?.sides ? [parent.sides] : [])]);
  const model = addTraining(
    name,
    origin,
    { ...training, sides, weights: streams.map(({ weight }) => weight), rehearsedNoise: rehearsed?.noise },
    { tokens, dev: [dev.ref] },
    { rows: corpora, trainedOn: { corpus, maxLength } },
  );
  const splits = [data, ...mix.map((other) => other.data)].filter((other) => other.type === "splits");
  return { ...model, heldOut: [...(parent?.heldOut ?? []), ...splits.flatMap(({ dev, test }) => [dev.ref, test.ref])] };
}

/** `rows` are all that it adds to what its parent has seen, and `trainedOn` is what a child may rehearse. */
export function addTraining(
  name: string,
  origin: Origin,
  options: TrainOptions,
  inputs: Record<"tokens" | "dev", OutputRef[]>,
  { rows, trainedOn }: { rows: { ref: OutputRef }[]; trainedOn: PairStream | TextStream[] },
): Model {
  const output = addStep("train", name, { ...origin.shape, ...options }, { ...inputs, ...origin.inputs });
  return {
    type: "model",
    name,
    ref: output("model"),
    optimizer: output("optimizer"),
    seen: [...origin.seen, ...rows.map(({ ref }) => ref)],
    sides: options.sides,
    planned: origin.planned && { ...origin.planned, trainedOn },
  };
}

/** The options of learning as a plan holds them: without those that are left to be sized from the data. */
export function learningOf(where: string, given: TrainSettings, rehearse?: Rehearse) {
  const training: Omit<TrainOptions, "sides" | "weights"> = trainingSchema.strip().parse(given);
  for (const option of sizedOptions) if (given[option] === undefined) delete training[option];
  if (rehearse) training.rehearse = rehearse;
  if (training.schedule === "noam") {
    // Its rate is a factor, which makes sense only with a long warm-up.
    training.learningRate ??= 2;
    training.warmup ??= 8000;
  }
  if (!(given.from || isShaped(given)) || sizedOptions.some((option) => !(option in training)))
    training.sizing = sizingFingerprint(rehearse !== undefined);
  if (new Set(training.freeze).size === 3) throw new UserError(`${where}: "freeze" leaves nothing to train.`);
  return training;
}
