// Choosing a parent, and its pairs, by the words that it shares with the child.
import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import type { Corpus, Splits, Text } from "../handles.ts";
import { countSchema, parseOptions, seedSchema } from "../options.ts";
import { trainingRowsOf, withTrainingRows } from "../parts.ts";
import { checkIsUntagged } from "../tags.ts";

export const sharingWordsSchema = z.strictObject({
  size: countSchema.optional().describe("The most rows to keep; by default all that hold a shared word"),
  prefer: z.enum(["random", "richest"]).default("random").describe("Which rows to keep, if more than `size` qualify"),
  seed: seedSchema,
});

export type SharingWordsOptions = z.output<typeof sharingWordsSchema>;

export interface OverlapOptions {
  /** Of the candidates. */
  names: string[];
}

type Data = Corpus | Splits | Text;

/** A tag would count as a word that every row shares. */
function rowsOf(where: string, data: Data): Corpus | Text {
  const rows = trainingRowsOf(where, data);
  checkIsUntagged(where, rows);
  return rows;
}

/** Ranks candidate parents by the share of the child's source words that they have. The run shows the ranking. */
export function overlap(child: Data, candidates: readonly Data[]): void {
  const { name, ref } = rowsOf("overlap", child);
  const where = labelOf("overlap", name);
  const parents = [candidates].flat().map((candidate) => rowsOf(where, candidate));
  if (parents.length === 0) throw new UserError(`${where}: the list of candidates is empty.`);
  const names = parents.map((parent) => parent.name);
  addStep("overlap", name, { names }, { child: [ref], candidates: parents.map((parent) => parent.ref) });
}

/** Keeps the parent's rows whose source holds a word of the child's source. */
export function sharingWords<Parent extends Data>(
  parent: Parent,
  child: Data,
  options?: z.input<typeof sharingWordsSchema>,
): Parent {
  const rows = rowsOf("sharingWords", parent);
  const where = labelOf("sharingWords", rows.name);
  const inputs = { corpus: [rows.ref], child: [rowsOf(where, child).ref] };
  const output = addStep("sharingWords", rows.name, parseOptions(where, sharingWordsSchema, options), inputs);
  return withTrainingRows(parent, output("corpus"));
}
