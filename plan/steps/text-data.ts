// The text that a vocabulary or a segmenter is learnt from.
import { UserError } from "../errors.ts";
import { type Corpus, expectHandle, type Splits, type Text, trainingPart } from "../handles.ts";
import type { OutputRef } from "../plan.ts";

export type TextData = Corpus | Splits | Text | readonly (Corpus | Splits | Text)[];

/** `subject` names the step. */
export function textsOf(where: string, data: TextData): { subject: string; corpora: Corpus[]; texts: Text[] } {
  const items = [data].flat().map((item) => expectHandle(where, item, "corpus", "splits", "text"));
  if (items.length === 0) throw new UserError(`${where}: the list of corpora is empty.`);
  return {
    subject: [...new Set(items.map(({ name }) => name))].slice(0, 3).join("+"),
    corpora: items.filter((item) => item.type !== "text").map(trainingPart),
    texts: items.filter((item) => item.type === "text"),
  };
}

/** A role without handles stays out of the plan. */
export function inputsOf(roles: Record<string, readonly { ref: OutputRef }[]>): Record<string, OutputRef[]> {
  const filled = Object.entries(roles).filter(([, handles]) => handles.length > 0);
  return Object.fromEntries(filled.map(([role, handles]) => [role, handles.map(({ ref }) => ref)]));
}
