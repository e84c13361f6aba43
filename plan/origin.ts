// What a training starts from: a vocabulary, and random weights, word vectors or a parent.
import { z } from "zod";
import {
  type Architecture,
  architectureOf,
  architectureOptions,
  checkFitsParent,
  checkIsSound,
  checkOptionsApply,
  completed,
  shapeOptionsSchema,
} from "./architecture.ts";
import { addStep, plannedStep } from "./builder.ts";
import { UserError } from "./errors.ts";
import { type Corpus, isHandle, type Model, type Text, type Vectors, type Vocabulary } from "./handles.ts";
import { isKind, type OutputRef } from "./plan.ts";
import { subwords } from "./steps/subwords.ts";

const vectorsSchema = z.custom<Vectors>((value) => isHandle(value, "vectors"), "give word vectors");

export const originSchema = z.strictObject({
  vocabulary: z
    .custom<Vocabulary>((value) => isHandle(value, "vocabulary"), "give the result of subwords()")
    .optional()
    .describe("By default the parent's, or else one learnt from this corpus"),
  from: z
    .custom<Model>((value) => isHandle(value, "model"), "give the result of train() or model()")
    .optional()
    .describe("The parent, whose best weights this model starts from"),
  inherit: z.boolean().default(false).describe("Go on with the parent's Adam state and its place in the schedule"),
  embeddings: z
    .union([
      vectorsSchema.transform((both) => ({ source: both, target: both })),
      z.strictObject({ source: vectorsSchema.optional(), target: vectorsSchema.optional() }),
    ])
    .optional()
    .describe("Word vectors that the embeddings start from, for both sides or for each"),
  outputVectors: vectorsSchema
    .optional()
    .describe(
      "Predict each piece's vector instead of its probability. Given to a child, they replace its parent's output layer",
    ),
  ...shapeOptionsSchema.shape,
});

type Settings = z.output<typeof originSchema>;

export interface InitializeOptions {
  /** What the child asked for, to be checked against the parent's files. */
  architecture: Partial<Architecture>;
  inherit: boolean;
  /** Those that the child's corpora have. */
  tags?: string[];
}

export interface Origin {
  /** The options and inputs that the training step gets. */
  shape: Partial<Architecture>;
  inputs: Record<string, OutputRef[]> & { vocabulary: [OutputRef] };
  seen: OutputRef[];
  planned?: Omit<NonNullable<Model["planned"]>, "trainedOn">;
}

interface Request {
  where: string;
  name: string;
  settings: Settings;
  /** As the user wrote them, without defaults. */
  given: Partial<Architecture>;
  /** The main one first. */
  data: (Corpus | Text)[];
}

/** Once one size is given, the others must not change under it with the data. */
export const isShaped = (given: Partial<Architecture>) =>
  given.architecture === "lstm" ||
  [given.layers, given.encoderLayers, given.width, given.heads, given.feedForward].some((size) => size !== undefined);

export function originOf(request: Request): Origin {
  const { from: parent, embeddings, outputVectors } = request.settings;
  const tags = [...new Set(request.data.flatMap(({ source }) => source.tags ?? []))];
  const origin = parent ? fromParent(request, parent, tags) : fromNothing(request, tags);
  const vectors = { sourceVectors: embeddings?.source, targetVectors: embeddings?.target, outputVectors };
  const used = Object.entries(vectors).filter((entry): entry is [string, Vectors] => entry[1] !== undefined);
  for (const [role, { ref }] of used) origin.inputs[role] = [ref];
  if (used.length > 0) origin.inputs.vectorText = used.flatMap(([, { seen }]) => seen);
  return { ...origin, seen: [...origin.seen, ...(origin.inputs.vectorText ?? [])] };
}

function fromNothing({ where, settings, given, data }: Request, tags: string[]): Origin {
  if (settings.inherit) throw new UserError(`${where}: "inherit" needs a parent. Name one with "from".`);
  const { embeddings, tiedEmbeddings } = settings;
  checkOptionsApply(given, given, where);
  const embeddingSize = given.embeddingSize ?? embeddings?.source?.dimensions ?? embeddings?.target?.dimensions;
  const architecture = architectureOf({ ...given, embeddingSize });
  checkIsSound(where, architecture, isShaped(given) ? Object.values(embeddings ?? {}) : []);
  const shape = isShaped(given) ? architecture : { tiedEmbeddings };
  const { ref } = settings.vocabulary ?? subwords(data);
  const known = tagsOf(ref);
  const missing = tags.find((tag) => !known.includes(tag));
  if (missing) {
    throw new UserError(
      `${where}: its vocabulary lacks the tag "${missing}". Give subwords() the tagged corpora, or the option "tags".`,
    );
  }
  const planned = { architecture: shape, vocabulary: ref, tags: known };
  return { shape, inputs: { vocabulary: [ref] }, seen: [], planned };
}

function tagsOf(vocabulary: OutputRef): string[] {
  const step = plannedStep(vocabulary.step);
  if (isKind(step, "subwords")) return step.options.tags ?? [];
  return step.inputs.vocabulary?.flatMap(tagsOf) ?? [];
}

function fromParent({ where, name, settings, given, data }: Request, parent: Model, tags: string[]): Origin {
  const { inherit, vocabulary, embeddings, outputVectors } = settings;
  const { planned } = parent;
  if (embeddings)
    throw new UserError(`${where}: a child starts from its parent's embeddings. Give them to the parent.`);
  if (inherit && plannedStep(parent.ref.step).kind === "pretrained")
    throw new UserError(`${where}: a published model comes without its optimiser. Drop "inherit".`);
  const asked = Object.fromEntries(architectureOptions.map((option) => [option, given[option]]));
  if (planned) {
    checkShapeIsParents(where, asked, planned.architecture);
    checkOptionsApply(given, planned.architecture, where);
  }
  const other = vocabulary?.ref.step === planned?.vocabulary.step ? undefined : vocabulary;
  if (other && !other.partOf && !outputVectors) {
    throw new UserError(
      `${where}: its vocabulary (${other.ref.step}) does not fit its parent "${parent.name}", which was trained ` +
        'with another. Leave "vocabulary" out, so that the child extends its parent\'s, or give both the same one.',
    );
  }
  if (other?.partOf && planned && other.partOf.step !== planned.vocabulary.step) {
    throw new UserError(`${where}: its vocabulary is part of ${other.partOf.step}, which its parent does not have.`);
  }

  const output = addStep(
    "initialize",
    name,
    { architecture: asked, inherit, tags: tags.length > 0 ? tags : undefined },
    {
      parent: [parent.ref],
      optimizer: inherit ? [parent.optimizer] : [],
      corpus: [data[0]!.ref],
      ...(other && { vocabulary: [other.ref] }),
      ...(outputVectors && { outputVectors: [outputVectors.ref] }),
    },
  );
  return {
    shape: {},
    inputs: {
      vocabulary: [output("vocabulary")],
      model: [output("model")],
      optimizer: inherit ? [output("optimizer")] : [],
    },
    seen: parent.seen,
    planned: planned && {
      ...planned,
      vocabulary: other?.ref ?? planned.vocabulary,
      tags: [...new Set([...(other ? tagsOf(other.ref) : planned.tags), ...tags])],
    },
  };
}

function checkShapeIsParents(where: string, asked: Partial<Architecture>, parent: Partial<Architecture>): void {
  checkFitsParent(asked, parent, where);
  // Otherwise a mismatch would show only once the parent had been trained.
  const open = architectureOptions.find((option) => asked[option] && completed(parent)[option] === undefined);
  if (open === undefined) return;
  throw new UserError(
    `${where}: "${open}" is ${asked[open]}, but its parent's shape is sized from the data. ` +
      "A child has its parent's shape: leave the option out, or give it to the parent too.",
  );
}
