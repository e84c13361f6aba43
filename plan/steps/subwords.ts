import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Corpus, expectHandle, type Splits, trainingPart, type Vocabulary } from "../handles.ts";
import { countSchema, parseOptions, seedSchema } from "../options.ts";

export const subwordsSchema = z.strictObject({
  size: countSchema.min(300).default(4000).describe("The most pieces; a small text may give fewer"),
  shared: z.boolean().default(true).describe("One vocabulary for both sides, or one of this size for each"),
  balance: z.boolean().default(false).describe("Give every corpus the same weight, whatever its size"),
  seed: seedSchema,
});

export type SubwordsOptions = z.output<typeof subwordsSchema>;

/** Learns a byte-pair encoding. Of a split it sees only the training part. */
export function subwords(
  data: Corpus | Splits | readonly (Corpus | Splits)[],
  options?: z.input<typeof subwordsSchema>,
): Vocabulary {
  const corpora = [data].flat().map((item) => trainingPart(expectHandle("subwords", item, "corpus", "splits")));
  if (corpora.length === 0) throw new UserError("subwords: the list of corpora is empty.");
  const subject = [...new Set(corpora.map(({ name }) => name))].slice(0, 3).join("+");
  const settings = parseOptions(labelOf("subwords", subject), subwordsSchema, options);
  const output = addStep("subwords", subject, settings, { corpora: corpora.map(({ ref }) => ref) });
  return { type: "vocabulary", ref: output("vocabulary") };
}
