import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { type Corpus, expectHandle, type Text } from "../handles.ts";
import { baseLanguage } from "../languages.ts";
import { countSchema, parseOptions } from "../options.ts";
import { checkIsUntagged } from "../tags.ts";

const sidesSchema = z.literal([true, false, "source", "target"]);

export const filterSchema = z.strictObject({
  duplicates: z.boolean().default(true).describe("Drop a pair that repeats an earlier one"),
  copied: z
    .boolean()
    .optional()
    .describe("Drop a pair whose two sides are the same text; on, except between varieties of one language"),
  markup: z.boolean().default(true).describe("Drop a pair with HTML or XML tags"),
  entities: z.boolean().default(true).describe("Drop a pair with an undecoded entity such as &amp;"),
  minLength: z
    .union([countSchema, z.literal(false)])
    .default(false)
    .describe("Drop a pair with a side of fewer letters than this"),
  maxLength: z
    .union([countSchema, z.literal(false)])
    .default(2000)
    .describe("Drop a pair with a side of more letters than this; a Han character counts as 3"),
  maxRatio: z
    .union([z.number().min(1), z.literal(false)])
    .default(3)
    .describe("Drop a pair with one side more than this many times as long as the other; short pairs get slack"),
  maxRepeat: z
    .union([z.int().min(4), z.literal(false)])
    .default(15)
    .describe("Drop a pair with one character, other than a digit or a space, more than this many times in a row"),
  script: sidesSchema.default(true).describe("Drop a pair with a side that is clearly not in its language's script"),
  language: sidesSchema
    .default(false)
    .describe("Drop a pair with a long side that is clearly in another language; slow, and fallible"),
  custom: z
    .string("give the path of a module, since workers cannot be sent a function")
    .min(1)
    .optional()
    .describe("A module whose default export takes a row and returns whether to keep it"),
});

type FilterSettings = z.input<typeof filterSchema>;

export interface FilterOptions extends z.output<typeof filterSchema> {
  copied: boolean;
  /** Monolingual text has no target. */
  languages: { source: string; target?: string };
}

/** What a `custom` function is given. */
export interface FilterRow {
  source: string;
  /** Empty in monolingual text. */
  target: string;
  originalSource: string;
  originalTarget: string;
  origin: string;
  corpus?: string;
  document?: string;
  speaker?: string;
}

/** Drops rows that would harm training. Each dropped row is kept with its reason. */
export function filter<Data extends Corpus | Text>(data: Data, options?: FilterSettings): Data {
  const handle = expectHandle("filter", data, "corpus", "text");
  const given = parseOptions(labelOf("filter", handle.name), filterSchema, options);
  checkIsUntagged(labelOf("filter", handle.name), handle);
  const source = handle.source.language;
  const target = handle.type === "corpus" ? handle.target.language : undefined;
  const copied = target !== undefined && (given.copied ?? baseLanguage(source) !== baseLanguage(target));
  const settings = { ...given, copied, languages: { source, target } };
  return { ...data, ref: addStep("filter", handle.name, settings, { corpus: [handle.ref] })("corpus") };
}
