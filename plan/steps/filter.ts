import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { type Corpus, expectHandle } from "../handles.ts";
import { parseOptions } from "../options.ts";

export const filterSchema = z.strictObject({
  duplicates: z.boolean().default(true).describe("Drop a pair that repeats an earlier one"),
});

export type FilterOptions = z.output<typeof filterSchema>;

/** Drops rows that would harm training. Each dropped row is kept with its reason. */
export function filter(corpus: Corpus, options?: z.input<typeof filterSchema>): Corpus {
  const { name, ref } = expectHandle("filter", corpus, "corpus");
  const settings = parseOptions(labelOf("filter", name), filterSchema, options);
  return { ...corpus, ref: addStep("filter", name, settings, { corpus: [ref] })("corpus") };
}
