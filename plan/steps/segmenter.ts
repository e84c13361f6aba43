import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { type Dictionary, expectHandle, type Segmenter } from "../handles.ts";
import { countSchema, parseOptions, seedSchema } from "../options.ts";
import { inputsOf, type TextData, textsOf } from "./text-data.ts";

export const segmenterSchema = z.strictObject({
  threshold: z
    .number()
    .positive()
    .max(1)
    .default(0.4)
    .describe("How closely two neighbours must go together to become one word; lower gives longer words"),
  minCount: countSchema.min(1).default(5).describe("In how many places they must stand together"),
  seed: seedSchema,
});

export type SegmenterOptions = z.output<typeof segmenterSchema>;

/** Learns the words of Chinese and Tibetan text. Of a split it sees only the training part. */
export function segmenter(
  data: TextData,
  {
    dictionary = [],
    ...options
  }: z.input<typeof segmenterSchema> & { dictionary?: Dictionary | readonly Dictionary[] } = {},
): Segmenter {
  const { subject, corpora, texts } = textsOf("segmenter", data);
  const label = labelOf("segmenter", subject);
  const dictionaries = [dictionary].flat().map((item) => expectHandle(label, item, "dictionary"));
  const settings = parseOptions(label, segmenterSchema, options);
  const inputs = inputsOf({ corpora, sourceTexts: texts, dictionaries });
  return { type: "segmenter", ref: addStep("segmenter", subject, settings, inputs)("segmenter") };
}
