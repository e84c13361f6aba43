import { join } from "node:path";
import { originalOf, readRows } from "../../datasets/corpus.ts";
import { formatPercent } from "../../datasets/counts.ts";
import { CoverageCounter } from "../../datasets/dictionary/coverage.ts";
import { readEntries } from "../../datasets/dictionary/entries.ts";
import { tracked } from "../../datasets/job.ts";
import { writeTable } from "../../datasets/parquet.ts";
import { UserError } from "../../plan/errors.ts";
import { TermFinder } from "../../text/terms.ts";
import type { Step } from "../step.ts";
import { segmenterIn } from "./dictionary-files.ts";

const missingColumns = { text: "text", word: "text", count: "integer" } as const;

export const coverageStep: Step<"coverage"> = {
  async run(context) {
    const { input, inputs, options, output } = context;
    const entries = await readEntries(input("dictionary"));
    const segment = await segmenterIn(inputs("segmenter"));
    const counters: [name: string, counter: CoverageCounter][] = [];
    for (const { language, ofText, ofDictionary } of options.sides) {
      const terms = new TermFinder(entries.map((entry) => [entry[ofDictionary], true] as const));
      const column = originalOf[ofText];
      for (const [index, folder] of inputs("texts").entries()) {
        const counter = new CoverageCounter(terms, segment);
        for await (const batch of tracked(context, readRows(folder, [column]))) {
          for (const row of batch) counter.add(row[column]);
        }
        if (counter.totals.tokens > 0) counters.push([`${language} ${options.parts[index]}`.trim(), counter]);
      }
    }
    if (counters.length === 0) throw new UserError("the text has no words.");

    const missing = counters.flatMap(([text, counter]) => counter.missing.map((word) => ({ text, ...word })));
    await writeTable(join(output("missing"), "missing.parquet"), missingColumns, missing);
    const totals = counters.map(([name, counter]) => [name, counter.totals] as const);
    const shares = totals.map(
      ([name, { tokens, coveredTokens, types, coveredTypes }]) =>
        `${name} ${formatPercent(coveredTokens / tokens)} (${formatPercent(coveredTypes / types)})`,
    );
    return { text: `tokens (types) covered: ${shares.join(", ")}`, coverage: Object.fromEntries(totals) };
  },
};
