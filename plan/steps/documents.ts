// Documents that translate each other, and their alignment by sentence.
import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Corpus, type Dictionary, type Documents, expectHandle, type Splits, trainingPart } from "../handles.ts";
import { countSchema, parseOptions } from "../options.ts";
import type { OutputRef } from "../plan.ts";
import { type Languages, parsePaths, rawCorpus, sourceSchema } from "./sources.ts";

const rowsSchema = countSchema.default(30).describe("Rows in a stretch");

export const alignSchema = z.strictObject({
  method: z
    .enum(["lexical", "dtw"])
    .default("lexical")
    .describe("Kunar's aligner, or time warping of sentence lengths"),
  presplit: z.boolean().default(false).describe("Each line is one sentence"),
  minConfidence: z.number().min(0).max(1).default(0.5).describe("Links with a lower confidence are dropped"),
  using: z
    .array(z.custom<Corpus | Splits | Dictionary>())
    .default([])
    .describe("Corpora and dictionaries of the two languages, to learn words from"),
});

export const asDocumentsSchema = z.strictObject({ rows: rowsSchema });

export const alternateSchema = z.strictObject({
  share: z.number().gt(0).lt(1).default(0.5).describe("The share of the stretches that go to the first corpus"),
  rows: rowsSchema,
});

export interface DocumentsOptions extends Languages {
  paths: string[];
}
export type AlignOptions = Omit<z.output<typeof alignSchema>, "using"> & Languages;
export type AsDocumentsOptions = z.output<typeof asDocumentsSchema>;
export type AlternateOptions = z.output<typeof alternateSchema> & { half: "first" | "second" };

/** Reads pairs of plain text documents, matched by name, from files, folders or globs. */
export function documents(files: string | readonly string[], options: z.input<typeof sourceSchema>): Documents {
  const paths = parsePaths("documents", files);
  const { source, target, name = `${source}-${target}` } = parseOptions(`documents ${paths[0]}`, sourceSchema, options);
  return {
    type: "documents",
    name,
    source,
    target,
    ref: addStep("documents", name, { paths, source, target })("documents"),
  };
}

/** Pairs the sentences of documents. */
export function align(given: Documents, options?: z.input<typeof alignSchema>): Corpus {
  const { name, ref, source, target } = expectHandle("align", given, "documents");
  const where = labelOf("align", name);
  const { using, ...settings } = parseOptions(where, alignSchema, options);
  if (settings.method === "dtw" && using.length > 0) {
    throw new UserError(`${where}: the method "dtw" looks at lengths alone. Leave out "using".`);
  }
  const inputs: Record<string, OutputRef[]> = { documents: [ref] };
  for (const item of using) {
    const handle = expectHandle(where, item, "corpus", "splits", "dictionary");
    const known = handle.type === "dictionary" ? handle : trainingPart(handle);
    const direction = [known.source, known.target]
      .map((side) => (typeof side === "string" ? side : side.language))
      .join("-");
    if (direction !== `${source}-${target}` && direction !== `${target}-${source}`) {
      throw new UserError(`${where}: the documents are ${source}-${target}, but ${known.name} is ${direction}.`);
    }
    const role =
      (known.type === "dictionary" ? "entries" : "pairs") + (direction === `${source}-${target}` ? "" : "Reversed");
    inputs[role] = [...(inputs[role] ?? []), known.ref];
  }
  return rawCorpus({ name, source, target }, () =>
    addStep("align", name, { ...settings, source, target }, inputs)("corpus"),
  );
}

/** Joins a corpus's rows into running text: a pair of documents for each of its documents, or else each stretch. */
export function asDocuments(corpus: Corpus, options?: z.input<typeof asDocumentsSchema>): Documents {
  const { name, ref, source, target } = expectHandle("asDocuments", corpus, "corpus");
  const settings = parseOptions(labelOf("asDocuments", name), asDocumentsSchema, options);
  const output = addStep("asDocuments", name, settings, { corpus: [ref] });
  return { type: "documents", name, ref: output("documents"), source: source.language, target: target.language };
}

/** Deals a corpus's rows to two corpora in whole stretches, evenly and in order. */
export function alternate(corpus: Corpus, options?: z.input<typeof alternateSchema>): [Corpus, Corpus] {
  const { name, ref } = expectHandle("alternate", corpus, "corpus");
  const settings = parseOptions(labelOf("alternate", name), alternateSchema, options);
  const take = (half: AlternateOptions["half"]): Corpus => ({
    ...corpus,
    ref: addStep("alternate", name, { ...settings, half }, { corpus: [ref] })("corpus"),
  });
  return [take("first"), take("second")];
}
