// Bilingual word lists: reading them, and making one out of others.
import { z } from "zod";
import { addStep } from "../builder.ts";
import { UserError } from "../errors.ts";
import type { Dictionary } from "../handles.ts";
import { parseOptions } from "../options.ts";
import { type Languages, type ReadOptions, sourceSchema } from "./sources.ts";

const columnSchema = z.union([z.string().min(1), z.int().positive()]).optional();

const writtenSchema = sourceSchema.extend({
  separators: z
    .array(z.string().min(1))
    .max(20)
    .default([";", "；", "؛"])
    .describe("What stands between the senses in one cell; an empty list keeps every cell whole"),
});

export const dictionarySchema = writtenSchema.extend({
  format: z
    .enum(["tsv", "csv", "xlsx", "lift"])
    .optional()
    .describe("The files' format; by default told from each one's name and start"),
  sourceColumn: columnSchema.describe("The headword's column in a table: its header, or its number from 1"),
  targetColumn: columnSchema.describe("The translation's column"),
  wordClassColumn: columnSchema.describe("The word class's column"),
  prefer: z.enum(["gloss", "definition"]).optional().describe("What to take of a LIFT sense that has both; the gloss"),
});

export type DictionaryChoices = Pick<z.output<typeof dictionarySchema>, "wordClassColumn" | "prefer">;

export type WrittenEntry = readonly [source: string, target: string, wordClass?: string];

/** It has either `paths` or `entries`. */
export interface DictionaryOptions extends Omit<ReadOptions, "target">, Languages, DictionaryChoices {
  entries?: WrittenEntry[];
  separators: string[];
}

const entriesSchema = z.array(z.tuple([z.string(), z.string(), z.string().optional()]));

/** Reads a dictionary from a path, a folder, a glob or a list of them: TSV, CSV, xlsx or LIFT. */
export function dictionary(files: string | readonly string[], options: z.input<typeof dictionarySchema>): Dictionary;
/** A dictionary written out, or computed, in the experiment itself. */
export function dictionary(entries: Iterable<WrittenEntry>, options: z.input<typeof writtenSchema>): Dictionary;
export function dictionary(given: string | Iterable<unknown>, options: object): Dictionary {
  const items = typeof given === "string" ? [given] : Array.from(given ?? []);
  if (items.length === 0 || items.includes("")) {
    throw new UserError("dictionary: the first argument must be a path, a glob, a list of them, or a list of entries.");
  }
  const paths = items.every((item) => typeof item === "string") ? items : [];
  const { name: chosenName, ...settings } = paths[0]
    ? parseOptions(`dictionary ${paths[0]}`, dictionarySchema, options)
    : parseOptions("dictionary", writtenSchema, options);
  const { source, target } = settings;
  const name = chosenName ?? `${source}-${target}`;
  const entries = paths[0] ? undefined : entriesSchema.safeParse(items);
  if (entries?.error) {
    const place = Number(entries.error.issues[0]!.path[0]) + 1;
    throw new UserError(`dictionary ${name}: entry ${place} is not [source, target] or [source, target, wordClass].`);
  }
  const ref = addStep("dictionary", name, { paths, ...settings, entries: entries?.data })("dictionary");
  return { type: "dictionary", name, ref, source, target };
}
