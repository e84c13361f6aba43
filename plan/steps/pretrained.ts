import { z } from "zod";
import type { TransformerArchitecture } from "../architecture.ts";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import type { Model } from "../handles.ts";
import { nameSchema, parseOptions } from "../options.ts";
import { finishedModel, type Languages, sourceSchema, usualNameOf } from "./sources.ts";

export const pretrainedSchema = z.strictObject({
  name: nameSchema.optional().describe("What its steps are called; by default the last part of its name or folder"),
  revision: z
    .string()
    .regex(/^\w[\w./-]{0,199}$/, "give a branch, a tag or a commit")
    .optional()
    .describe("A branch, tag or commit on the hub; by default the latest when the experiment first runs"),
  source: sourceSchema.shape.source.optional().describe("Its source language, if its files give another code"),
  target: sourceSchema.shape.target.optional().describe("Its target language, if its files give another code"),
});

/** What the experiment asks for. */
export type PretrainedRequest = { reference: string } & Omit<z.output<typeof pretrainedSchema>, "name">;

/** What a published model's small files say. */
export interface PublishedFacts {
  architecture: TransformerArchitecture;
  languages: Languages;
  licence?: string;
}

export interface HubFile {
  name: string;
  bytes?: number;
  checksum?: string;
}

/** The rest is pinned at submission. */
export interface PretrainedOptions extends PretrainedRequest {
  /** As its model card will name it. This is in the key, and where it came from is not. */
  published?: { name: string; revision: string };
  facts?: PublishedFacts;
  /** Absent for a folder, whose files are the step's own. */
  download?: { hub: string; files: HubFile[] };
}

/** Each file to fetch, with what the store keeps it under, which is the same for every mirror. */
export const downloadsOf = ({ published, download }: PretrainedOptions) =>
  (download?.files ?? []).map((file) => ({ file, address: `${published!.name}@${published!.revision}/${file.name}` }));

/** A published OPUS-MT (Marian) model, by its name on Hugging Face or from a folder of its files. */
export function pretrained(reference: string, options?: z.input<typeof pretrainedSchema>): Model {
  if (typeof reference !== "string" || reference === "") {
    throw new UserError('pretrained: expected a name such as "Helsinki-NLP/opus-mt-hi-en", or a folder.');
  }
  const usualName = usualNameOf(reference);
  const { name = usualName, ...request } = parseOptions(labelOf("pretrained", usualName), pretrainedSchema, options);
  return finishedModel(name, addStep("pretrained", name, { reference, ...request }));
}
