import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { type Corpus, expectHandle, type Side } from "../handles.ts";
import { countSchema, parseOptions } from "../options.ts";

export const filterSchema = z.strictObject({
  duplicates: z.boolean().default(true).describe("Drop a pair that repeats an earlier one"),
  copied: z
    .boolean()
    .optional()
    .describe("Drop a pair whose two sides are the same text; on, except between varieties of one language"),
  markup: z.boolean().default(true).describe("Drop a pair with HTML or XML tags"),
  maxLength: z
    .union([countSchema, z.literal(false)])
    .default(2000)
    .describe("Drop a pair with a side of more letters than this; a Han character counts as 3"),
  maxRatio: z
    .union([z.number().min(1), z.literal(false)])
    .default(3)
    .describe("Drop a pair with one side more than this many times as long as the other; short pairs get slack"),
});

export type FilterOptions = Required<z.output<typeof filterSchema>>;

const baseLanguage = ({ language }: Side) => language.split(/[-_]/)[0]!.toLowerCase();

/** Drops rows that would harm training. Each dropped row is kept with its reason. */
export function filter(corpus: Corpus, options?: z.input<typeof filterSchema>): Corpus {
  const { name, ref } = expectHandle("filter", corpus, "corpus");
  const given = parseOptions(labelOf("filter", name), filterSchema, options);
  const settings = { ...given, copied: given.copied ?? baseLanguage(corpus.source) !== baseLanguage(corpus.target) };
  return { ...corpus, ref: addStep("filter", name, settings, { corpus: [ref] })("corpus") };
}
