// Steps that choose rows without changing them.

import { z } from "zod";
import { addStep, labelOf, plannedStep } from "../builder.ts";
import { UserError } from "../errors.ts";
import {
  type Corpus,
  checkSameSteps,
  directionOf,
  expectHandle,
  isHandle,
  type Splits,
  type Text,
} from "../handles.ts";
import { baseLanguage } from "../languages.ts";
import { countSchema, nameSchema, parseOptions, seedSchema } from "../options.ts";
import { trainingRowsOf, withTrainingRows } from "../parts.ts";
import { type OutputRef, rowInputsOf } from "../plan.ts";
import { joinedSides, tagsTellApart } from "../tags.ts";

const heldOutSchema = z.custom<number | Corpus>(
  (value) => isHandle(value, "corpus") || (Number.isInteger(value) && (value as number) >= 0),
  "give a number of rows, or a corpus",
);

export const splitSchema = z.strictObject({
  dev: heldOutSchema.optional().describe("Rows to set aside for choosing the checkpoint, or your own dev corpus"),
  test: heldOutSchema.default(0).describe("Rows to set aside for the final scores, or your own test corpus"),
  by: z.enum(["document", "speaker"]).optional().describe("Keep each document or speaker whole, on one side"),
  from: z.array(z.string()).min(1).optional().describe("Draw dev and test only from the corpora of these names"),
  keep: z
    .string()
    .regex(/^[^/]+\/[^/]+$/, "give RUN/STEP")
    .optional()
    .describe("An earlier split, as RUN/STEP, whose dev and test rows stay as they are"),
  seed: seedSchema,
});

export const sampleSchema = z.strictObject({
  size: countSchema.describe("Rows to keep; a smaller corpus is kept whole"),
  seed: seedSchema,
});

export const concatSchema = z.strictObject({
  name: nameSchema.optional().describe("What steps on the result are called; by default the first corpus's name"),
});

/** A part that the user supplied has size 0 here, and is the input of the same name. */
export interface SplitOptions {
  dev: number;
  test: number;
  seed: number;
  by?: "document" | "speaker";
  from?: string[];
  keep?: string;
}
export type SampleOptions = z.output<typeof sampleSchema>;
export interface ExcludeOptions {
  /** Each sentence of a held-out row counts as held out, however short. */
  bySentence?: true;
}
export interface ConcatOptions {
  /** One for each input, which its rows take if they have none. */
  names: string[];
}

type Rows = Corpus | Text;

const languagesOf = (rows: Rows) => (rows.type === "text" ? `${rows.source.language} text` : directionOf(rows));
const sidesIn = (rows: Rows) => (rows.type === "text" ? [rows.source] : [rows.source, rows.target]);

const differsOnlyInSourceVariety = (a: Rows, b: Rows) =>
  a.type === "corpus" &&
  b.type === "corpus" &&
  a.target.language === b.target.language &&
  baseLanguage(a.source.language) === baseLanguage(b.source.language);

function checkSameDirection(where: string, first: Rows, other: Rows): void {
  if (languagesOf(first) === languagesOf(other)) return;
  throw new UserError(`${where}: ${first.name} is ${languagesOf(first)}, but ${other.name} is ${languagesOf(other)}.`);
}

/** Divides a corpus into train, dev and test, with no sentence on two sides. */
export function split(corpus: Corpus, options: z.input<typeof splitSchema>): Splits {
  const { name, ref } = expectHandle("split", corpus, "corpus");
  const where = labelOf("split", name);
  const { dev: givenDev, test, ...settings } = parseOptions(where, splitSchema, options);
  if (givenDev === undefined && settings.keep === undefined) {
    throw new UserError(`${where}: "dev" is required: give a number of rows, or a corpus.`);
  }
  const dev = givenDev ?? 0;
  const size = (part: number | Corpus) => (typeof part === "number" ? part : 0);
  const given = (part: number | Corpus) => {
    if (typeof part === "number") return [];
    const languages = Object.values(corpus.target.byTag ?? {});
    if (!languages.includes(part.target?.language)) checkSameDirection(where, corpus, part);
    return [part.ref];
  };
  const inputs = { corpus: [ref], dev: given(dev), test: given(test) };
  const output = addStep("split", name, { dev: size(dev), test: size(test), ...settings }, inputs);
  const part = (from: number | Corpus, side: string): Corpus => ({
    ...(typeof from === "number" ? corpus : from),
    name,
    ref: output(side),
  });
  return { type: "splits", name, train: part(corpus, "train"), dev: part(dev, "dev"), test: part(test, "test") };
}

function hasAlignedRows({ step: name }: OutputRef): boolean {
  const step = plannedStep(name);
  return step.kind === "align" || rowInputsOf(step).some(hasAlignedRows);
}

/** Drops rows that repeat a sentence of the others: of a split's dev and test parts, or of a whole corpus. */
export function exclude<Data extends Rows | Splits>(data: Data, others: readonly (Rows | Splits)[]): Data {
  const { name, ref } = trainingRowsOf("exclude", data);
  const heldOut = [others]
    .flat()
    .map((other) => expectHandle(labelOf("exclude", name), other, "corpus", "text", "splits"))
    .flatMap((other) => (other.type === "splits" ? [other.dev.ref, other.test.ref] : [other.ref]));
  const options: ExcludeOptions = hasAlignedRows(ref) ? { bySentence: true } : {};
  return withTrainingRows(data, addStep("exclude", name, options, { corpus: [ref], heldOut })("corpus"));
}

/** Keeps rows at random. With one seed, a smaller sample is part of a larger one. */
export function sample<Data extends Rows | Splits>(data: Data, options: z.input<typeof sampleSchema>): Data {
  const { name, ref } = trainingRowsOf("sample", data);
  const settings = parseOptions(labelOf("sample", name), sampleSchema, options);
  return withTrainingRows(data, addStep("sample", name, settings, { corpus: [ref] })("corpus"));
}

/** Joins corpora of the same languages, one after another. Each row remembers the name of the one that it came in. */
export function concat<Data extends Rows | Splits>(
  corpora: readonly Data[],
  options?: z.input<typeof concatSchema>,
): Data {
  if (Array.isArray(corpora) && corpora.length > 0 && corpora.every((data) => isHandle(data, "splits"))) {
    return concatSplits(corpora as Splits[], options) as Data;
  }
  const parts = [corpora].flat().map((corpus) => expectHandle("concat", corpus, "corpus", "text"));
  const [first] = parts;
  if (!first) throw new UserError("concat: the list of corpora is empty.");
  const { name = first.name } = parseOptions(labelOf("concat", first.name), concatSchema, options);
  const where = labelOf("concat", name);
  for (const [index, part] of parts.entries()) {
    for (const earlier of parts.slice(0, index)) checkCanBeJoined(where, earlier, part);
  }
  const names = parts.map((part) => part.name);
  const output = addStep("concat", name, { names }, { corpora: parts.map(({ ref }) => ref) });
  const sides = first.type === "corpus" && joinedSides(parts as Corpus[]);
  return { ...first, ...sides, name, ref: output("corpus") } as Data;
}

/** A model carries one set of text steps for each side, so those must be the same even where the languages differ. */
function checkCanBeJoined(where: string, a: Rows, b: Rows): void {
  const isMultilingual = a.type === "corpus" && b.type === "corpus" && tagsTellApart(a, b);
  if (!isMultilingual && !differsOnlyInSourceVariety(a, b)) checkSameDirection(where, a, b);
  for (const [index, side] of sidesIn(a).entries()) {
    checkSameSteps(where, [a.name, b.name], side, sidesIn(b)[index]!, "Give both the same steps, or join them first.");
  }
}

/** One split's rows may repeat another's held-out ones, so those are dropped. */
function concatSplits(splits: Splits[], options?: z.input<typeof concatSchema>): Splits {
  const joined = (part: "train" | "dev" | "test") =>
    concat(
      splits.map((data) => data[part]),
      options,
    );
  const [train, dev, test] = [joined("train"), joined("dev"), joined("test")];
  return { type: "splits", name: train.name, train: exclude(train, splits), dev: exclude(dev, [test]), test };
}
