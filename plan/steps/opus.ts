import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import type { Corpus } from "../handles.ts";
import { parseOptions } from "../options.ts";
import { type Languages, rawCorpus, sourceSchema } from "./sources.ts";

const text = z.string().min(1);

export const opusSchema = sourceSchema.extend({
  include: z.array(text).min(1).optional().describe("The corpora to use; by default all"),
  exclude: z.array(text).optional().describe("Corpora to leave out"),
  versions: z.record(text, text).optional().describe("A version for each corpus that should not be the latest"),
});

/** What the experiment asks for. */
export type OpusRequest = Languages & Omit<z.output<typeof opusSchema>, "name">;

/** One version of one corpus, as a Moses archive. */
export interface OpusArchive {
  corpus: string;
  version: string;
  url: string;
  kilobytes: number;
  pairs?: number;
}

export interface OpusOptions extends OpusRequest {
  /** Pinned at submission, in order of name. */
  archives?: OpusArchive[];
  /** The archives' versions by corpus. These are in the key, and the addresses that they came from are not. */
  corpora?: Record<string, string>;
}

/** The parallel corpora that OPUS has for two languages, as one corpus in which each row names its own. */
export function opus(options: z.input<typeof opusSchema>): Corpus {
  const { name: given, ...request } = parseOptions("opus", opusSchema, options);
  return rawCorpus({ ...request, name: given }, (name) => {
    if (request.source === request.target)
      throw new UserError(`${labelOf("opus", name)}: source and target must differ.`);
    return addStep("opus", name, request)("corpus");
  });
}
