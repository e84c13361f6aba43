// Bilingual word lists: reading them, and making one out of others.

import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Corpus, type Dictionary, expectHandle, type System } from "../handles.ts";
import { baseLanguage } from "../languages.ts";
import { parseOptions } from "../options.ts";
import { columnSchema, type Languages, type ReadOptions, rawCorpus, sourceSchema } from "./sources.ts";
import { searchSchema, systemOf } from "./translate.ts";

const writtenSchema = sourceSchema.extend({
  separators: z
    .array(z.string().min(1))
    .max(20)
    .default([";", "；", "؛", "\n"])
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

export const mergeSchema = z.strictObject({
  name: sourceSchema.shape.name.describe("What steps on the result are called; by default its languages"),
});

export const pivotSchema = mergeSchema.extend({
  ...searchSchema.shape,
  target: sourceSchema.shape.target.optional().describe("The language that a system writes, if the plan cannot tell"),
});

export interface MergeOptions extends Languages {
  /** One for each input, which its entries take if they have none. */
  names: string[];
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

const languagesOf = ({ source, target }: Languages): Languages => ({ source, target });

/** Swaps the two sides of each entry. */
export function reverseDictionary(given: Dictionary): Dictionary {
  const { name, ref, source, target } = expectHandle("reverse", given, "dictionary");
  const languages = { source: target, target: source };
  const output = addStep("invert", name, languages, { dictionary: [ref] });
  return { ...given, ...languages, ref: output("dictionary") };
}

/** Keeps the headwords that have exactly one translation. */
export function singleSenses(given: Dictionary): Dictionary {
  const { name, ref } = expectHandle("singleSenses", given, "dictionary");
  return { ...given, ref: addStep("senses", name, languagesOf(given), { dictionary: [ref] })("dictionary") };
}

/** Joins dictionaries in the direction of the first, without duplicates. Each entry remembers the one that it came in. */
export function mergeDictionaries(given: readonly Dictionary[], options?: z.input<typeof mergeSchema>): Dictionary {
  const all = [given].flat().map((part) => expectHandle("mergeDictionaries", part, "dictionary"));
  if (!all[0]) throw new UserError("mergeDictionaries: the list of dictionaries is empty.");
  const { source, target } = all[0];
  const { name = `${source}-${target}` } = parseOptions("mergeDictionaries", mergeSchema, options);
  const refs = all.map((part) => {
    if (part.source === source && part.target === target) return part.ref;
    if (part.source === target && part.target === source) return reverseDictionary(part).ref;
    throw new UserError(
      `mergeDictionaries ${name}: the first is ${source}-${target}, but ${part.name} is ${part.source}-${part.target}. ` +
        "pivot() can give it another language.",
    );
  });
  const names = all.map((part, index) => {
    const namesakes = all.slice(0, index).filter((other) => other.name === part.name).length;
    return namesakes > 0 ? `${part.name} ${namesakes + 1}` : part.name;
  });
  const ref = addStep("merge", name, { source, target, names }, { dictionaries: refs })("dictionary");
  return { type: "dictionary", name, ref, source, target };
}

/** Replaces each translation with its own translation, which a second dictionary or a system gives. */
export function pivot(
  given: Dictionary,
  through: Dictionary | System,
  options?: z.input<typeof pivotSchema>,
): Dictionary {
  const { name, ref, source, target: middle } = expectHandle("pivot", given, "dictionary");
  const where = labelOf("pivot", name);
  const { name: chosenName, target: chosenTarget, ...search } = parseOptions(where, pivotSchema, options);
  const finish = (target: string, inputs: Record<string, Dictionary["ref"][]>): Dictionary => {
    const output = addStep("pivot", name, { source, target }, { dictionary: [ref], ...inputs });
    return { type: "dictionary", name: chosenName ?? `${name}-${target}`, ref: output("dictionary"), source, target };
  };

  const way = expectHandle(where, through, "dictionary", "model", "system");
  if (way.type === "dictionary") {
    if (way.source !== middle && way.target !== middle) {
      throw new UserError(`${where}: its translations are ${middle}, but ${way.name} is ${way.source}-${way.target}.`);
    }
    const second = way.source === middle ? way : reverseDictionary(way);
    return finish(chosenTarget ?? second.target, { through: [second.ref] });
  }

  const system = systemOf(where, way);
  const target = chosenTarget ?? system.targetLanguage;
  if (!target) throw new UserError(`${where}: give the language that ${system.name} writes as "target".`);
  if (target === middle) throw new UserError(`${where}: ${system.name} translates into ${middle}, and not from it.`);
  if (baseLanguage(system.sourceLanguage ?? middle) !== baseLanguage(middle)) {
    throw new UserError(`${where}: its translations are ${middle}, but ${system.name} reads ${system.sourceLanguage}.`);
  }
  if (system.targetPipeline?.some(({ kind }) => kind === "transliterate")) {
    throw new UserError(
      `${where}: ${system.name} writes transliterated text, but a dictionary holds ordinary spelling.`,
    );
  }
  const languages = { source: middle, target };
  const glosses = rawCorpus({ name, ...languages }, () =>
    addStep("glosses", name, languages, { dictionary: [ref] })("corpus"),
  );
  return finish(target, { glosses: [glosses.ref], translations: [system.translate(glosses, search)] });
}

/** The entries as sentence pairs, to train on. */
export function asPairs(given: Dictionary): Corpus {
  const { name, ref, source, target } = expectHandle("asPairs", given, "dictionary");
  return rawCorpus({ name, source, target }, () =>
    addStep("entries", name, { source, target }, { dictionary: [ref] })("corpus"),
  );
}
