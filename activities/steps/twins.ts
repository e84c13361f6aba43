import { join } from "node:path";
import { originalOf, partName, readAllRows, rowColumnNames, writeCorpus } from "../../datasets/corpus.ts";
import { countOf, formatCount } from "../../datasets/counts.ts";
import { readEntries } from "../../datasets/dictionary/entries.ts";
import { writeTable } from "../../datasets/parquet.ts";
import { trainingRows } from "../../evaluation/terms/glossary.ts";
import { type Term, TermList } from "../../evaluation/terms/term-list.ts";
import { UserError } from "../../plan/errors.ts";
import type { Step, StepContext } from "../step.ts";

/** Of the `cases` output: each variety term of each mined row, with the row's place in the test set. */
export const caseColumns = { row: "integer", term: "text", counterpart: "text" } as const;

export const twinsStep: Step<"twins"> = {
  async run(context) {
    const { input, output, options } = context;
    const list = new TermList(await readEntries(input("dictionary")));
    const test = await readAllRows([input("corpus")], rowColumnNames);
    const listed = test.map(({ originalTarget }) => [
      ...new Set(list.find(originalTarget, "variety").map(({ term }) => term)),
    ]);
    const inTest = new Set(listed.flat());
    if (inTest.size === 0) {
      throw new UserError(
        "no reference holds a listed term. Check that each entry has the variety's word first, and list its inflected forms.",
      );
    }
    const kept = options.sides.length > 0 ? await seenMoreThanOnce(context, list, inTest) : inTest;
    if (kept.size === 0) {
      throw new UserError(`none of the test set's terms occurs more than once in "seenIn". Leave that option out.`);
    }

    const isKept = (term: Term) => kept.has(term);
    const mined = test.filter((_, row) => listed[row]!.some(isKept));
    const swap = (text: string) => list.swap(text, "variety", isKept);
    const twins = mined.map((row) => ({ ...row, target: swap(row.target), originalTarget: swap(row.originalTarget) }));
    const cases = listed.flatMap((terms, row) =>
      terms.filter(isKept).map(({ variety, standard }) => ({ row, term: variety, counterpart: standard })),
    );
    await writeCorpus(output("variety"), [mined]);
    await writeCorpus(output("standard"), [twins]);
    await writeTable(join(output("cases"), partName(0)), caseColumns, cases);
    const rare = inTest.size - kept.size;
    const found = `${countOf(kept.size, "term")} in ${formatCount(mined.length)} of ${countOf(test.length, "row")}`;
    const text = rare > 0 ? `${found}; ${formatCount(rare)} more too rare in training` : found;
    return { text, rows: mined.length, terms: kept.size, rare };
  },
};

async function seenMoreThanOnce(context: StepContext<"twins">, list: TermList, terms: Set<Term>): Promise<Set<Term>> {
  const [once, twice] = [new Set<Term>(), new Set<Term>()];
  for (const [index, corpus] of context.inputs("seenIn").entries()) {
    const column = originalOf[context.options.sides[index]!];
    for await (const row of trainingRows(context, corpus)) {
      for (const { term } of list.find(row[column], "variety")) {
        if (terms.has(term)) (once.has(term) ? twice : once).add(term);
      }
      if (twice.size === terms.size) return twice;
    }
  }
  return twice;
}
