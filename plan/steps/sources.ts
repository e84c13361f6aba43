import { z } from "zod";
import { addStep } from "../builder.ts";
import { UserError } from "../errors.ts";
import type { Corpus, Model } from "../handles.ts";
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

export interface ReadOptions extends Languages {
  paths: string[];
}

export interface PairsOptions {
  rows: [source: string, target: string][];
}

export interface LoadOptions {
  reference: string;
}

function rawCorpus(settings: z.output<typeof sourceSchema>, add: (name: string) => OutputRef): Corpus {
  const name = settings.name ?? `${settings.source}-${settings.target}`;
  return {
    type: "corpus",
    name,
    ref: add(name),
    source: { language: settings.source, pipeline: [] },
    target: { language: settings.target, pipeline: [] },
  };
}

/** Reads a parallel corpus from a path, a glob or a list of them, relative to the working folder. */
export function read(files: string | readonly string[], options: SourceSettings): Corpus {
  const paths = z.array(z.string().min(1)).min(1).safeParse([files].flat()).data;
  if (!paths) throw new UserError("read: the first argument must be a path, a glob or a list of them.");
  const settings = parseOptions(`read ${paths[0]}`, sourceSchema, options);
  const { source, target } = settings;
  return rawCorpus(settings, (name) => addStep("read", name, { paths, source, target })("corpus"));
}

/** A corpus written out, or computed, in the experiment itself. */
export function pairs(rows: Iterable<readonly [source: string, target: string]>, options: SourceSettings): Corpus {
  const settings = parseOptions("pairs", sourceSchema, options);
  const checked = z.array(z.tuple([z.string(), z.string()])).safeParse(Array.from(rows ?? []));
  return rawCorpus(settings, (name) => {
    if (checked.success) return addStep("pairs", name, { rows: checked.data })("corpus");
    throw new UserError(`pairs ${name}: row ${Number(checked.error.issues[0]!.path[0]) + 1} is not two strings.`);
  });
}

/** A finished model, as "RUN/STEP" or a saved model's folder. Nothing in this experiment retrains it. */
export function model(reference: string): Model {
  if (typeof reference !== "string" || reference === "") {
    throw new UserError('model: expected "RUN/STEP" or the folder of a saved model.');
  }
  const name = nameSchema.safeParse(reference.split("/").findLast(Boolean)).data ?? "model";
  const output = addStep("load", name, { reference });
  return { type: "model", name, ref: output("model"), optimizer: output("optimizer"), seen: [output("seen")] };
}
