import { z } from "zod";
import { type Architecture, architectureOptions, architectureSchema, checkFitsParent } from "../architecture.ts";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import {
  type Corpus,
  expectHandle,
  isHandle,
  type Model,
  type Sides,
  type Splits,
  sidesOf,
  trainingPart,
  type Vocabulary,
} from "../handles.ts";
import { checkCanBeMixed, rehearsedBy } from "../mixing.ts";
import { countSchema, parseName, parseOptions } from "../options.ts";
import type { OutputRef, PlanStep } from "../plan.ts";
import { type Rehearse, type SizedOption, sizedOptions, sizingFingerprint } from "../sizing.ts";
import { type Training, trainingSchema } from "../training.ts";
import { subwords } from "./subwords.ts";

export const trainSchema = z.strictObject({
  vocabulary: z
    .custom<Vocabulary>((value) => isHandle(value, "vocabulary"), "give the result of subwords()")
    .optional()
    .describe("By default the parent's, or else one learnt from this corpus"),
  from: z
    .custom<Model>((value) => isHandle(value, "model"), "give the result of train() or model()")
    .optional()
    .describe("The parent, whose best weights this model starts from"),
  inherit: z.boolean().default(false).describe("Go on with the parent's Adam state and its place in the schedule"),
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
      "Go on training on the parent's corpus too, with the child's weight. By default a child with few pairs does",
    ),
  maxLength: countSchema
    .max(1000)
    .default(192)
    .describe("Leave out training pairs with more pieces than this on a side"),
  ...architectureSchema.shape,
  ...trainingSchema.shape,
});

export type TrainSettings = z.input<typeof trainSchema>;

export interface EncodeOptions {
  maxLength: number;
}

export interface InitializeOptions {
  /** What the child asked for, to be checked against the parent's files. */
  architecture: Partial<Architecture>;
  inherit: boolean;
}

/** What is absent is sized from the data, or comes from the parent. */
export interface TrainOptions extends Omit<Training, SizedOption>, Partial<Pick<Training, SizedOption> & Architecture> {
  sides: Sides;
  /** One for each input of `tokens`. */
  weights: number[];
  /** The last input of `tokens` is then the parent's corpus. */
  rehearse?: Rehearse;
  sizing?: string;
}

/** The inputs that bring a training new pairs. A rehearsed corpus is its parent's, and may even go unused. */
export const ownTokensOf = ({ inputs, options }: PlanStep<"train">): OutputRef[] =>
  options.rehearse ? inputs.tokens!.slice(0, -1) : inputs.tokens!;

/** Trains a Transformer until it stops improving on the dev set, and returns its best checkpoint. */
export function train(name: string, data: Splits, options: TrainSettings = {}): Model {
  const where = labelOf("train", parseName("train", name));
  const { train: corpus, dev } = expectHandle(where, data, "splits");
  const settings = parseOptions(where, trainSchema, options);
  const { from: parent, inherit, maxLength, mix } = settings;
  const corpora = [corpus, ...mix.map((other) => trainingPart(other.data))];
  const rehearsed = rehearsedBy(where, corpus, settings);
  // Once one size is given, the others must not change under it with the data.
  const isShaped = architectureOptions.some((option) => option !== "tiedEmbeddings" && options[option] !== undefined);
  const own: Partial<Architecture> = isShaped
    ? architectureSchema.strip().parse(settings)
    : { tiedEmbeddings: settings.tiedEmbeddings };
  const training: Omit<TrainOptions, "sides" | "weights"> = trainingSchema.strip().parse(settings);
  for (const option of sizedOptions) if (options[option] === undefined) delete training[option];
  if (rehearsed) training.rehearse = settings.rehearse || "if-few";
  if (training.schedule === "noam") {
    // Its rate is a factor, which makes sense only with a long warm-up.
    training.learningRate ??= 2;
    training.warmup ??= 8000;
  }
  if (!(parent || isShaped) || sizedOptions.some((option) => !(option in training)))
    training.sizing = sizingFingerprint(rehearsed !== undefined);
  for (const other of corpora) checkCanBeMixed(where, corpus, other, 'in "mix"');
  if (new Set(training.freeze).size === 3) throw new UserError(`${where}: "freeze" leaves nothing to train.`);

  let vocabulary: OutputRef;
  let initial: Record<string, OutputRef[]> = {};
  if (parent) {
    const asked = Object.fromEntries(architectureOptions.map((option) => [option, options[option]]));
    if (parent.planned) checkShapeIsParents(where, asked, parent.planned.architecture);
    checkVocabularyIsParents(where, settings.vocabulary, parent);
    const inputs = { parent: [parent.ref], optimizer: inherit ? [parent.optimizer] : [], corpus: [corpus.ref] };
    const output = addStep("initialize", name, { architecture: asked, inherit }, inputs);
    vocabulary = output("vocabulary");
    initial = { model: [output("model")], optimizer: inherit ? [output("optimizer")] : [] };
  } else {
    if (inherit) throw new UserError(`${where}: "inherit" needs a parent. Name one with "from".`);
    if (settings.width % settings.heads !== 0) {
      throw new UserError(`${where}: "heads" (${settings.heads}) must divide "width" (${settings.width}).`);
    }
    vocabulary = (settings.vocabulary ?? subwords(corpora)).ref;
  }

  const streams = [
    ...corpora.map((corpus, index) => ({ corpus, maxLength, weight: mix[index - 1]?.weight ?? 1 })),
    ...(rehearsed ? [{ ...rehearsed, weight: 1 }] : []),
  ];
  const tokens = streams.map(({ corpus: { name: subject, ref }, maxLength }) =>
    addStep("encode", subject, { maxLength }, { corpus: [ref], vocabulary: [vocabulary] })("tokens"),
  );
  const output = addStep(
    "train",
    name,
    { ...(parent ? {} : own), ...training, sides: sidesOf(corpus), weights: streams.map(({ weight }) => weight) },
    { tokens, dev: [dev.ref], vocabulary: [vocabulary], ...initial },
  );
  const architecture = parent ? parent.planned?.architecture : own;
  const learnt = parent?.planned?.vocabulary ?? vocabulary;
  return {
    type: "model",
    name,
    ref: output("model"),
    optimizer: output("optimizer"),
    seen: [...(parent?.seen ?? []), ...corpora.map(({ ref }) => ref)],
    target: corpus.target,
    planned: architecture && { architecture, vocabulary: learnt, trainedOn: { corpus, maxLength } },
  };
}

function checkShapeIsParents(where: string, asked: Partial<Architecture>, parent: Partial<Architecture>): void {
  checkFitsParent(asked, parent, where);
  // Otherwise a mismatch would show only once the parent had been trained.
  const open = architectureOptions.find((option) => asked[option] !== undefined && parent[option] === undefined);
  if (open === undefined) return;
  throw new UserError(
    `${where}: "${open}" is ${asked[open]}, but its parent's shape is sized from the data. ` +
      "A child has its parent's shape: leave the option out, or give it to the parent too.",
  );
}

function checkVocabularyIsParents(where: string, vocabulary: Vocabulary | undefined, parent: Model): void {
  if (!vocabulary || vocabulary.ref.step === parent.planned?.vocabulary.step) return;
  throw new UserError(
    `${where}: its vocabulary (${vocabulary.ref.step}) does not fit its parent "${parent.name}", which was trained ` +
      'with another. Leave "vocabulary" out, so that the child extends its parent\'s, or give both the same one.',
  );
}
