import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { listParts, partName } from "../../datasets/corpus.ts";
import { countOf, formatCount } from "../../datasets/counts.ts";
import { readEntries } from "../../datasets/dictionary/entries.ts";
import { tracked } from "../../datasets/job.ts";
import { readTable, writeTable } from "../../datasets/parquet.ts";
import { varietyWriter } from "../../evaluation/baselines/replace-terms.ts";
import { notRunFile } from "../../evaluation/summary.ts";
import { reasonNotRun } from "../../evaluation/translations.ts";
import type { Step } from "../step.ts";
import { translationColumns } from "./translation-columns.ts";

export const replaceStep: Step<"replace"> = {
  async run(context) {
    const { input, output, options } = context;
    const reason = reasonNotRun(input("translations"));
    if (reason !== undefined) {
      writeFileSync(join(output("translations"), notRunFile), `${reason}\n`);
      return { text: `not run: ${reason}` };
    }
    const rewrite = varietyWriter(await readEntries(input("dictionary")), options.letters);
    let [rows, changed] = [0, 0];
    for (const [index, part] of listParts(input("translations")).entries()) {
      const rewritten: object[] = [];
      for await (const batch of tracked(context, readTable<{ translation: string }>(part, translationColumns))) {
        for (const row of batch) {
          const translation = rewrite(row.translation);
          if (translation !== row.translation) changed++;
          rewritten.push({ ...row, translation });
        }
      }
      rows += rewritten.length;
      await writeTable(join(output("translations"), partName(index)), translationColumns, rewritten);
    }
    return { text: `${formatCount(changed)} of ${countOf(rows, "translation")} changed`, rows, changed };
  },
};
