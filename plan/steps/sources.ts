import { z } from "zod";
import { addStep } from "../builder.ts";
import { UserError } from "../errors.ts";
import type { Corpus, Model, Text } from "../handles.ts";
import { nameSchema, parseOptions } from "../options.ts";
import type { OutputRef } from "../plan.ts";

const languageSchema = z.string().regex(/^[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,16})*$/, 'use a language code such as "ur"');

export const sourceSchema = z.strictObject({
  name: nameSchema.optional().describe("What steps on this corpus are called; by default its languages"),
  source: languageSchema.describe("Code of the language to translate from"),
  target: languageSchema.describe("Code of the language to translate into"),
});

type SourceSettings = z.input<typeof sourceSchema>;

export interface Languages {
  source: string;
  target: string;
}

export const formatNames = [
  "text",
  "ebible",
  "tsv",
  "csv",
  "xlsx",
  "jsonl",
  "parquet",
  "tmx",
  "xliff",
  "elan",
  "flex",
  "toolbox",
] as const;

const tierSchema = z.string().min(1).optional();
export const columnSchema = z.union([z.string().min(1), z.int().positive()]).optional();

const readCorpusSchema = sourceSchema.extend({
  format: z.enum(formatNames).optional().describe("The files' format; by default told from each one's name and start"),
  sourceTier: tierSchema.describe("Pattern for the tiers or fields with the source, in ELAN, FLEx and Toolbox"),
  targetTier: tierSchema.describe("Pattern for the tiers or fields with the translation"),
  sourceColumn: columnSchema.describe("The source's column in a table: its header, or its number from 1"),
  targetColumn: columnSchema.describe("The translation's column"),
});

const readTextSchema = readCorpusSchema
  .pick({ name: true, format: true, sourceTier: true, sourceColumn: true })
  .extend({ language: languageSchema.describe("Code of the language of monolingual text") });

export interface ReadOptions {
  paths: string[];
  source: string;
  /** Absent for monolingual text. */
  target?: string;
  format?: string;
  sourceTier?: string;
  targetTier?: string;
  sourceColumn?: string | number;
  targetColumn?: string | number;
}

export interface PairsOptions extends Partial<Languages> {
  rows: [source: string, target: string][];
}

export interface LoadOptions {
  reference: string;
}

export function rawCorpus(settings: z.output<typeof sourceSchema>, add: (name: string) => OutputRef): Corpus {
  const name = settings.name ?? `${settings.source}-${settings.target}`;
  return {
    type: "corpus",
    name,
    ref: add(name),
    source: { language: settings.source, pipeline: [] },
    target: { language: settings.target, pipeline: [] },
  };
}

type Files = string | readonly string[];

export function parsePaths(where: string, files: Files): string[] {
  const paths = z.array(z.string().min(1)).min(1).safeParse([files].flat()).data;
  if (!paths) throw new UserError(`${where}: the first argument must be a path, a glob or a list of them.`);
  return paths;
}

/** Checks the arguments of `read`, for experiments and the command line alike. */
export function parseRead(files: Files, given: object): ReadOptions & { name?: string } {
  const paths = parsePaths("read", files);
  const where = `read ${paths[0]}`;
  if (!Object.hasOwn(given ?? {}, "language")) return { paths, ...parseOptions(where, readCorpusSchema, given) };
  const { language, ...choices } = parseOptions(where, readTextSchema, given);
  return { paths, source: language, ...choices };
}

/** Reads a parallel corpus from a path, a folder, a glob or a list of them, relative to the working folder. */
export function read(files: Files, options: z.input<typeof readCorpusSchema>): Corpus;
/** Reads monolingual text. */
export function read(files: Files, options: z.input<typeof readTextSchema>): Text;
export function read(files: Files, given: object): Corpus | Text {
  const { name: chosenName, ...options } = parseRead(files, given);
  const { source, target } = options;
  const add = (name: string) => addStep("read", name, options)("corpus");
  if (target) return rawCorpus({ name: chosenName, source, target }, add);
  const name = chosenName ?? source;
  return { type: "text", name, ref: add(name), source: { language: source, pipeline: [] } };
}

/** A corpus written out, or computed, in the experiment itself. */
export function pairs(rows: Iterable<readonly [source: string, target: string]>, options: SourceSettings): Corpus {
  const settings = parseOptions("pairs", sourceSchema, options);
  const { source, target } = settings;
  const checked = z.array(z.tuple([z.string(), z.string()])).safeParse(Array.from(rows ?? []));
  return rawCorpus(settings, (name) => {
    if (checked.success) return addStep("pairs", name, { rows: checked.data, source, target })("corpus");
    throw new UserError(`pairs ${name}: row ${Number(checked.error.issues[0]!.path[0]) + 1} is not two strings.`);
  });
}

/** A finished model, as "RUN/STEP" or a saved model's folder. Nothing in this experiment retrains it. */
export function model(reference: string): Model {
  if (typeof reference !== "string" || reference === "") {
    throw new UserError('model: expected "RUN/STEP" or the folder of a saved model.');
  }
  const name = usualNameOf(reference);
  return finishedModel(name, addStep("load", name, { reference }));
}

/** The last part of a model's reference. */
export const usualNameOf = (reference: string) =>
  nameSchema.safeParse(reference.split("/").findLast(Boolean)).data ?? "model";

export function finishedModel(name: string, output: (name: string) => OutputRef): Model {
  return { type: "model", name, ref: output("model"), optimizer: output("optimizer"), seen: [output("seen")] };
}
