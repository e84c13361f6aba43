import { readEntries } from "../../datasets/dictionary/entries.ts";
import { countPairs, distinctEntries, Glossary, noTermsInTest } from "../../evaluation/terms/glossary.ts";
import { writeTermTables } from "../../evaluation/terms/tables.ts";
import { hitsOf, scoredCases, summarize, type Tally } from "../../evaluation/terms/tally.ts";
import { readTrial } from "../../evaluation/trial.ts";
import { UserError } from "../../plan/errors.ts";
import type { Step } from "../step.ts";

export const terminologyStep: Step<"terminology"> = {
  async run(context) {
    const { input, inputs, output, options } = context;
    const { reversed, seenInReversed } = options;
    const trial = await readTrial(context, options);
    const testSet = trial.testSets[0]!;
    const glossary = new Glossary(distinctEntries(await readEntries(input("dictionary"))), reversed);
    const found = testSet.rows.flatMap((pair, row) => glossary.onBothSides(pair).map((entry) => ({ row, entry })));
    if (found.length === 0) throw new UserError(noTermsInTest);
    const entries = [...new Set(found.map(({ entry }) => entry))];
    const training = { corpora: inputs("seenIn"), reversed: seenInReversed };
    const pairs = seenInReversed.length > 0 ? await countPairs(context, entries, training, "onBothSides") : undefined;
    const cases = found.map(({ row, entry }) => ({
      row,
      entry,
      term: reversed ? entry.target : entry.source,
      counterpart: reversed ? entry.source : entry.target,
      trainingPairs: pairs?.get(entry),
    }));
    type Found = (typeof cases)[number];
    const isRight = ({ entry }: Found, translation: string) => glossary.in("target", translation).has(entry);

    const sentences = scoredCases(trial, cases);
    const tally = (name: string, title: string, belongs: (own: Found) => boolean): Tally => ({
      name,
      title,
      tested: name !== "seen",
      runsOf: ({ translations }) =>
        translations.map((texts) =>
          sentences.map((terms) => hitsOf(terms.filter(belongs).map((own) => isRight(own, texts[own.row]!)))),
        ),
    });
    const apart = [
      tally("seen", "Seen terms right", ({ trainingPairs }) => trainingPairs !== 0),
      tally("unseen", "Unseen terms right", ({ trainingPairs }) => trainingPairs === 0),
    ];
    await writeTermTables(output, testSet, cases, {
      outcomes: ["right"],
      judge: (own, translation) => ({ outcome: isRight(own, translation) ? "right" : "missed" }),
    });
    return summarize(trial, options, sentences, [tally("all", "Terms right", () => true), ...(pairs ? apart : [])]);
  },
};
