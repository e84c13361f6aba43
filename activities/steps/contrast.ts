import { listParts } from "../../datasets/corpus.ts";
import { readEntries } from "../../datasets/dictionary/entries.ts";
import { groupBy } from "../../datasets/group-by.ts";
import { type PairScore, readPairScores } from "../../datasets/pair-scores.ts";
import { readWholeTable } from "../../datasets/parquet.ts";
import type { TermSummary } from "../../evaluation/terms/summary.ts";
import { type Case, writeTermTables } from "../../evaluation/terms/tables.ts";
import { hitsOf, scoredCases, summarize, type Tally } from "../../evaluation/terms/tally.ts";
import { TermList } from "../../evaluation/terms/term-list.ts";
import { readTrial, type Trial, unseenRows } from "../../evaluation/trial.ts";
import { meanOf } from "../../metrics/significance.ts";
import type { Step, StepContext } from "../step.ts";
import { caseColumns } from "./twins.ts";

const titles = { variety: "Variety term", standard: "Standard term", neither: "Neither" };

const likelihoodColumns = {
  varietyLogProbability: "real",
  standardLogProbability: "real",
  varietyPieces: "integer",
  standardPieces: "integer",
} as const;

/** By test row. */
type Likelihoods = Map<number, Record<keyof typeof likelihoodColumns, number>>;

export const contrastStep: Step<"contrast"> = {
  async run(context) {
    const { input, output, options } = context;
    const trial = await readTrial(context, options);
    const list = new TermList(await readEntries(input("dictionary")));
    const cases = await readWholeTable<Case>(listParts(input("cases")), caseColumns);
    const likelihoods = await readLikelihoods(context, [...groupBy(cases, ({ row }) => row).keys()]);
    const usageIn = (translation: string, { term }: Case) => list.usageOf(term, translation);

    const sentences = scoredCases(trial, cases);
    const usages = Object.entries(titles).map(
      ([name, title]): Tally => ({
        name,
        title,
        tested: name === "variety",
        runsOf: ({ translations }) =>
          translations.map((own) =>
            sentences.map((terms) => hitsOf(terms.map((found) => usageIn(own[found.row]!, found) === name))),
          ),
      }),
    );
    const preferred: Tally = {
      name: "preferred",
      title: "Variety twin likelier",
      tested: true,
      runsOf: ({ name }) =>
        likelihoods.get(name)?.map((own) =>
          sentences.map(([first]) => {
            const { varietyLogProbability, standardLogProbability } = own.get(first!.row)!;
            return hitsOf([varietyLogProbability > standardLogProbability]);
          }),
        ),
    };
    const summary = summarize(trial, options, sentences, [...usages, preferred]);
    for (const letter of options.letters) countLetter(summary, trial, letter);

    await writeTermTables(output, trial.testSets[0]!, cases, {
      outcomes: Object.keys(titles),
      details: likelihoodColumns,
      judge: (found, translation, system, member) => ({
        outcome: usageIn(translation, found),
        ...likelihoods.get(system)?.[member]?.get(found.row),
      }),
    });
    return summary;
  },
};

/** For each system that can score, one for each of its members. */
async function readLikelihoods({ inputs, options }: StepContext<"contrast">, rows: number[]) {
  const bySystem = new Map<string, Likelihoods[]>();
  for (const [index, system] of options.systems.entries()) {
    const read = (twin: string) => Promise.all(inputs(`${twin}.${index}`).map(readPairScores));
    const [varieties, standards] = [await read("variety"), await read("standard")];
    const members = varieties.map(
      (variety, member) =>
        new Map(rows.map((row, twin) => [row, sideBySide(variety[twin]!, standards[member]![twin]!)])),
    );
    if (members.length > 0) bySystem.set(system, members);
  }
  return bySystem;
}

const sideBySide = (variety: PairScore, standard: PairScore) => ({
  varietyLogProbability: variety.logProbability,
  standardLogProbability: standard.logProbability,
  varietyPieces: variety.pieces,
  standardPieces: standard.pieces,
});

function countLetter({ measures, scores }: TermSummary, { testSets: [testSet] }: Trial, letter: string): void {
  const { rows, outputs } = testSet!;
  const unseen = unseenRows(testSet!, outputs);
  const countIn = (texts: string[]) => unseen.reduce((sum, row) => sum + texts[row]!.split(letter).length - 1, 0);
  const name = `letter ${letter}`;
  measures.push({ name, title: letter, inReferences: countIn(rows.map(({ originalTarget }) => originalTarget)) });
  for (const [index, { translations }] of outputs.entries())
    scores[index]!.counts[name] = meanOf(translations.map(countIn));
}
