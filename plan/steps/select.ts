// Steps that choose rows without changing them.
import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Corpus, directionOf, expectHandle, isHandle, type Splits, trainingPart } from "../handles.ts";
import { countSchema, nameSchema, parseOptions, seedSchema } from "../options.ts";

const heldOutSchema = z.custom<number | Corpus>(
  (value) => isHandle(value, "corpus") || (Number.isInteger(value) && (value as number) >= 0),
  "give a number of rows, or a corpus",
);

export const splitSchema = z.strictObject({
  dev: heldOutSchema.describe("Rows to set aside for choosing the checkpoint, or your own dev corpus"),
  test: heldOutSchema.default(0).describe("Rows to set aside for the final scores, or your own test corpus"),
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
}
export type SampleOptions = z.output<typeof sampleSchema>;
export type ExcludeOptions = Record<never, never>;
export type ConcatOptions = Record<never, never>;

function checkSameDirection(where: string, first: Corpus, other: Corpus): void {
  if (directionOf(first) === directionOf(other)) return;
  throw new UserError(`${where}: ${first.name} is ${directionOf(first)}, but ${other.name} is ${directionOf(other)}.`);
}

/** Divides a corpus into train, dev and test, with no sentence on two sides. */
export function split(corpus: Corpus, options: z.input<typeof splitSchema>): Splits {
  const { name, ref } = expectHandle("split", corpus, "corpus");
  const where = labelOf("split", name);
  const { dev, test, seed } = parseOptions(where, splitSchema, options);
  const size = (part: number | Corpus) => (typeof part === "number" ? part : 0);
  const given = (part: number | Corpus) => {
    if (typeof part === "number") return [];
    checkSameDirection(where, corpus, part);
    return [part.ref];
  };
  const inputs = { corpus: [ref], dev: given(dev), test: given(test) };
  const output = addStep("split", name, { dev: size(dev), test: size(test), seed }, inputs);
  const part = (from: number | Corpus, side: string): Corpus => ({
    ...(typeof from === "number" ? corpus : from),
    name,
    ref: output(side),
  });
  return { type: "splits", name, train: part(corpus, "train"), dev: part(dev, "dev"), test: part(test, "test") };
}

/** Applies a step to a corpus, or to the training part of a split. */
function onTrainingPart<Data extends Corpus | Splits>(
  kind: string,
  data: Data,
  select: (corpus: Corpus, where: string) => Corpus["ref"],
): Data {
  const corpus = trainingPart(expectHandle(kind, data, "corpus", "splits"));
  const selected = { ...corpus, ref: select(corpus, labelOf(kind, corpus.name)) };
  return (data.type === "splits" ? { ...data, train: selected } : selected) as Data;
}

/** Drops rows that repeat a sentence of the others: of a split's dev and test parts, or of a whole corpus. */
export function exclude<Data extends Corpus | Splits>(data: Data, others: readonly (Corpus | Splits)[]): Data {
  return onTrainingPart("exclude", data, ({ name, ref }, where) => {
    const heldOut = [others]
      .flat()
      .map((other) => expectHandle(where, other, "corpus", "splits"))
      .flatMap((other) => (other.type === "splits" ? [other.dev.ref, other.test.ref] : [other.ref]));
    return addStep("exclude", name, {}, { corpus: [ref], heldOut })("corpus");
  });
}

/** Keeps rows at random. With one seed, a smaller sample is part of a larger one. */
export function sample<Data extends Corpus | Splits>(data: Data, options: z.input<typeof sampleSchema>): Data {
  return onTrainingPart("sample", data, ({ name, ref }, where) =>
    addStep("sample", name, parseOptions(where, sampleSchema, options), { corpus: [ref] })("corpus"),
  );
}

/** Joins corpora of the same languages, one after another. */
export function concat(corpora: readonly Corpus[], options?: z.input<typeof concatSchema>): Corpus {
  const parts = [corpora].flat().map((corpus) => expectHandle("concat", corpus, "corpus"));
  const [first] = parts;
  if (!first) throw new UserError("concat: the list of corpora is empty.");
  const { name = first.name } = parseOptions(labelOf("concat", first.name), concatSchema, options);
  const where = labelOf("concat", name);
  for (const other of parts) {
    checkSameDirection(where, first, other);
    for (const side of ["source", "target"] as const) {
      if (JSON.stringify(first[side]) === JSON.stringify(other[side])) continue;
      throw new UserError(
        `${where}: the ${first[side].language} text of ${first.name} and of ${other.name} was normalised or ` +
          "transliterated differently. Give both the same steps, or join them first.",
      );
    }
  }
  return { ...first, name, ref: addStep("concat", name, {}, { corpora: parts.map(({ ref }) => ref) })("corpus") };
}
