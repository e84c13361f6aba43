// The results as text, for a paper or a spreadsheet.
import { countOf } from "../datasets/counts.ts";
import { type MetricKey, metricKeys, metricNames, rowNameOf, type SystemScores } from "../evaluation/summary.ts";
import type { Result } from "./data/results.ts";
import { formatInterval, formatScore } from "./format.ts";
import { type Content, csv, joined, latex, type Markup, markdown } from "./markup.ts";

const header = ["System", ...metricKeys.map((metric) => metricNames[metric])];

export function isBest({ systems }: Result, scores: SystemScores, metric: MetricKey): boolean {
  const sign = metric === "ter" ? -1 : 1;
  return systems.length > 1 && systems.every((other) => sign * other[metric] <= sign * scores[metric]);
}

export function describeTestSet({ testSet, systems }: Result): string {
  const size = systems[0] ? `, ${countOf(systems[0].rows, "sentence")}` : "";
  return `${testSet.sourceLanguage} to ${testSet.targetLanguage}${size}`;
}

export const signaturesOf = ({ systems: [first] }: Result) =>
  first ? metricKeys.map((metric) => `${metricNames[metric]} ${first.signatures[metric]}`) : [];

export const describeSpread = ({ systems }: Result) =>
  systems.some(({ seeds }) => seeds) ? "After ± is the standard deviation over seeds." : "";

const captionOf = (result: Result) =>
  `Scores on ${result.title} (${describeTestSet(result)}), with 95% intervals. ` +
  `Lower TER is better. ${describeSpread(result)}`.trimEnd();

interface Notation {
  bold(text: string): Markup;
  spread(text: string): Markup;
  interval(range: [number, number]): Markup;
}

function rowsOf(result: Result, { bold, spread, interval }: Notation): Content[][] {
  const cell = (scores: SystemScores, metric: MetricKey) => [
    isBest(result, scores, metric) ? bold(formatScore(scores[metric])) : formatScore(scores[metric]),
    scores.seeds && spread(formatScore(scores.seeds.spread[metric])),
    interval(scores.intervals[metric]),
  ];
  return [
    ...result.systems.map((scores) => [rowNameOf(scores), ...metricKeys.map((metric) => cell(scores, metric))]),
    ...result.notRun.map(({ system }) => [system, ...metricKeys.map(() => "not run")]),
  ];
}

export function markdownTable(result: Result): Markup {
  const rows = rowsOf(result, {
    bold: (text) => markdown`**${text}**`,
    spread: (text) => markdown` ± ${text}`,
    interval: (range) => markdown` (${formatInterval(range)})`,
  });
  const line = (cells: Content[]) => markdown`| ${joined(cells, markdown` | `)} |\n`;
  const rule = ["---", ...metricKeys.map(() => "---:")];
  const notes = result.notes.map((note) => markdown`\nNote: ${note}\n`);
  return markdown`${captionOf(result)}\n\n${[header, rule, ...rows].map(line)}${notes}`;
}

export function latexTable(result: Result): Markup {
  const rows = rowsOf(result, {
    bold: (text) => latex`\\textbf{${text}}`,
    spread: (text) => latex` $\\pm$ ${text}`,
    interval: ([low, high]) => latex` {\\scriptsize (${formatScore(low)}--${formatScore(high)})}`,
  });
  const line = (cells: Content[]) => latex`    ${joined(cells, latex` & `)} \\\\\n`;
  return latex`% Needs \\usepackage{booktabs}
${signaturesOf(result).map((signature) => latex`% ${signature.replaceAll("|", " ")}\n`)}\\begin{table}
  \\centering
  \\begin{tabular}{l${"r".repeat(metricKeys.length)}}
    \\toprule
${line(header)}    \\midrule
${rows.map(line)}    \\bottomrule
  \\end{tabular}
  \\caption{${[captionOf(result), ...result.notes].join(" ")}}
\\end{table}
`;
}

function csvTable(results: Result[]): Markup {
  const ofEachMetric = ["", "Low", "High", "Spread", "Signature"];
  const scoreColumns = ["rows", ...metricKeys.flatMap((metric) => ofEachMetric.map((suffix) => metric + suffix))];
  const rows = results.flatMap(({ comparison, testSet, systems, notRun, notes }): Content[][] => [
    ...systems.map(({ system, rows, intervals, seeds, signatures, ...scores }) => [
      ...[comparison, testSet.name, system, rows],
      ...metricKeys.flatMap((metric) => [
        scores[metric],
        ...intervals[metric],
        seeds?.spread[metric],
        signatures[metric],
      ]),
      notes.join(" "),
    ]),
    ...notRun.map(({ system, reason }) => [
      ...[comparison, testSet.name, system],
      ...scoreColumns.map(() => undefined),
      `Not run: ${reason}`,
    ]),
  ]);
  const columns = ["comparison", "testSet", "system", ...scoreColumns, "notes"];
  return csv`${[columns, ...rows].map((cells) => csv`${joined(cells, csv`,`)}\n`)}`;
}

export const scoreTables = {
  markdown: (results: Result[]) => results.map(markdownTable).join("\n"),
  latex: (results: Result[]) => results.map(latexTable).join("\n"),
  csv: (results: Result[]) => csvTable(results).toString(),
};
