import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Corpus, expectHandle, type Side, type SideName, type Text } from "../handles.ts";
import { parseOptions } from "../options.ts";
import { checkIsUntagged } from "../tags.ts";

const ruleSchema = z.literal([true, false, "source", "target"]).default(false);

/** The rules that lose information, in the order that they run. Each is off unless asked for, on one side or (`true`) on both. */
export const normalizeSchema = z.strictObject({
  entities: ruleSchema.describe("Decode HTML entities such as &amp; and &#39;"),
  detokenize: ruleSchema.describe("Undo tokenising: join punctuation to its word, and decode Moses's escapes"),
  indic: ruleSchema.describe("Normalise as the Indic NLP Library does: no joiners, ASCII quotation marks and dashes"),
  arabicVariants: ruleSchema.describe("Use Urdu's form of each Perso-Arabic letter; drop tatweel and direction marks"),
  tibetan: ruleSchema.describe("Use the plain tsheg and shad for their variants, and one tsheg for several"),
  digits: ruleSchema.describe("Write the digits of every script as 0 to 9"),
  lowercase: ruleSchema.describe("Lower-case the text"),
  lengthenedVowels: ruleSchema.describe("Collapse a vowel that is repeated, as in song, to one"),
});

/** What is wrong with a table, if anything. */
function faultOf(table: Record<string, string>): string | undefined {
  const spellings = new Map<string, string>();
  for (const [from, to] of Object.entries(table)) {
    if (from === "") return "an empty key matches nothing";
    if (!from.isWellFormed() || !to.isWellFormed()) return `the entry for ${JSON.stringify(from)} has half a character`;
    const letters = from.normalize("NFC");
    if ((spellings.get(letters) ?? to) !== to) return `two keys are "${letters}" in NFC, and their values differ`;
    spellings.set(letters, to);
  }
  return spellings.size === 0 ? "it is empty" : undefined;
}

const tableSchema = z.record(z.string(), z.string()).superRefine((table, context) => {
  const message = faultOf(table);
  if (message) context.addIssue({ code: "custom", message, input: table });
});

export const transliterateSchema = z.strictObject({
  side: z.enum(["source", "target", "both"]).default("source").describe("Which side is romanised"),
  scheme: z
    .enum(["standard", "shared", "none"])
    .default("standard")
    .describe(
      "standard keeps all distinctions; shared spells Devanagari and Perso-Arabic alike; none uses only the table",
    ),
  table: tableSchema.optional().describe("Your own spellings, applied before the scheme, longest match first"),
});

export type NormalizeRule = keyof z.output<typeof normalizeSchema>;

export type TransliterateStage = { kind: "transliterate" } & Omit<z.output<typeof transliterateSchema>, "side">;

export type TextStage = { kind: "normalize"; language: string; rules: NormalizeRule[] } | TransliterateStage;

/** The stage that a step applies to each side's working text, if any. */
export type RewriteOptions = Partial<Record<SideName, TextStage>>;

function rewrite<Data extends Corpus | Text>(
  kind: TextStage["kind"],
  data: Data,
  stageFor: (side: SideName, language: string) => TextStage | undefined,
): Data {
  const sides: [SideName, Side][] = [["source", data.source]];
  if (data.type === "corpus") sides.push(["target", data.target]);
  const stages: RewriteOptions = {};
  const rewritten: Partial<Record<SideName, Side>> = {};
  for (const [name, side] of sides) {
    const stage = stageFor(name, side.language);
    if (!stage) continue;
    stages[name] = stage;
    rewritten[name] = { ...side, pipeline: [...side.pipeline, stage] };
  }
  return { ...data, ...rewritten, ref: addStep(kind, data.name, stages, { corpus: [data.ref] })("corpus") };
}

function parseSettings<Schema extends z.ZodObject>(
  kind: TextStage["kind"],
  data: Corpus | Text,
  schema: Schema,
  options: unknown,
) {
  const label = labelOf(kind, expectHandle(kind, data, "corpus", "text").name);
  const settings = parseOptions(label, schema, options);
  checkIsUntagged(label, data);
  const [option] = Object.entries(settings).find(([, value]) => value === "target") ?? [];
  if (data.type === "text" && option) {
    throw new UserError(
      `${label}: option "${option}" cannot be "target": monolingual text has one side. Use "source".`,
    );
  }
  return settings;
}

/** Gives text that looks the same the same code points. By default nothing that a reader would see changes. */
export function normalize<Data extends Corpus | Text>(data: Data, options?: z.input<typeof normalizeSchema>): Data {
  const settings = parseSettings("normalize", data, normalizeSchema, options);
  return rewrite("normalize", data, (side, language) => ({
    kind: "normalize",
    language,
    rules: normalizeSchema.keyof().options.filter((rule) => settings[rule] === true || settings[rule] === side),
  }));
}

/** Writes Devanagari and Perso-Arabic text in Latin letters, or respells any text by a table. */
export function transliterate<Data extends Corpus | Text>(
  data: Data,
  options?: z.input<typeof transliterateSchema>,
): Data {
  const { side: chosen, ...spelling } = parseSettings("transliterate", data, transliterateSchema, options);
  if (spelling.scheme === "none" && !spelling.table) {
    throw new UserError(`${labelOf("transliterate", data.name)}: the scheme "none" needs a "table".`);
  }
  return rewrite("transliterate", data, (side) =>
    chosen === "both" || chosen === side ? { kind: "transliterate", ...spelling } : undefined,
  );
}
