import { collect } from "../datasets/collect.ts";
import { countOf } from "../datasets/counts.ts";
import { openInput } from "../datasets/formats/archives.ts";
import { hasText, readLines } from "../datasets/formats/text.ts";
import { bleu } from "../metrics/bleu.ts";
import { chooseTokenizer } from "../metrics/choose-tokenizer.ts";
import { chrf } from "../metrics/chrf.ts";
import { bySentence, type Metric, segmentStatistics, signatureOf, sumStatistics } from "../metrics/metric.ts";
import { estimate, intervalOf, pairedTest } from "../metrics/significance.ts";
import { type TerTokenizerName, ter, terTokenizerFor } from "../metrics/ter.ts";
import type { TokenizerName } from "../metrics/tokenizers.ts";
import { unicodeFormNotes } from "../metrics/unicode-forms.ts";
import { UserError } from "../plan/errors.ts";
import { table } from "./format.ts";
import { type OutputOptions, printResult, report } from "./output.ts";
import { printable } from "./printable.ts";
import { formatInterval } from "./score-table.ts";

interface ScoreOptions extends OutputOptions {
  ref: string[];
  lang?: string;
  metrics: string;
  tokenizer?: TokenizerName;
  terTokenizer?: TerTokenizerName;
  lowercase?: boolean;
  sentences?: boolean;
  intervals?: boolean;
}

interface TextFile {
  name: string;
  lines: string[];
}

/** One metric's verdict on one system. */
interface Result {
  score: number;
  interval?: [number, number];
  /** Against the first system. */
  p?: number;
  sentences?: number[];
}

interface Column {
  key: string;
  metric: Metric;
  /** One for each system. */
  results: Result[];
}

export async function scoreCommand(files: string[], options: ScoreOptions): Promise<void> {
  const all: TextFile[] = [];
  for (const name of [...options.ref, ...files]) all.push(await readFile(name));
  const [referenceFiles, systems] = [all.slice(0, options.ref.length), all.slice(options.ref.length)];
  if (!referenceFiles.some(({ lines }) => lines.some(hasText))) {
    throw new UserError(`There is no text in ${options.ref.join(" or ")}, so nothing can be scored.`);
  }
  checkParallel(all);
  const references = all[0]!.lines.map((_, line) => referenceFiles.map(({ lines }) => lines[line]!));

  const columns = chooseMetrics(options, references).map(([key, metric]) => ({
    key,
    metric,
    results: measure(metric, systems, references, options),
  }));
  for (const { name, lines } of systems) {
    for (const note of unicodeFormNotes(name, lines, references.flat())) report(printable(note));
  }
  printResult(
    options,
    files.map((system, index) => ({ system, ...asJson(columns, index, options) })),
    () => [
      ...(options.sentences ? [...sentenceTable(files, columns), ""] : []),
      ...systemTable(files, columns),
      "",
      ...table(columns.map(({ metric }) => [metric.name, signatureOf(metric, options.ref.length)])),
    ],
  );
}

async function readFile(name: string): Promise<TextFile> {
  try {
    const input =
      name === "-"
        ? { name: "standard input", storedSize: 0, bytes: () => process.stdin }
        : await openInput({ name, path: name });
    return { name: input.name, lines: await collect(readLines(input)) };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") throw new UserError(`${name} does not exist.`);
    if (code === "EISDIR") throw new UserError(`${name} is a folder. Name the files in it.`);
    throw error;
  }
}

function checkParallel(files: TextFile[]): void {
  const first = files[0]!;
  const odd = files.find(({ lines }) => lines.length !== first.lines.length);
  if (!odd) return;
  const [shorter, longer] = odd.lines.length < first.lines.length ? [odd, first] : [first, odd];
  const remedy = longer.lines.slice(shorter.lines.length).some(hasText)
    ? "Every file needs one line for each segment, even an empty one."
    : `If the blank lines at the end of ${longer.name} are not segments, remove them.`;
  const lengthOf = ({ name, lines }: TextFile) => `${name} has ${countOf(lines.length, "line")}`;
  throw new UserError(`${lengthOf(odd)}, but ${lengthOf(first)}. ${remedy}`);
}

function chooseMetrics(options: ScoreOptions, references: string[][]): [string, Metric][] {
  const { lowercase, lang } = options;
  const chosen = chooseTokenizer(lang, references.flat());
  const { tokenizer = chosen.tokenizer, terTokenizer = terTokenizerFor(chosen.tokenizer) } = options;
  const known = new Map([
    ["bleu", bleu({ tokenizer, lowercase })],
    ["chrf", chrf({ lowercase })],
    ["chrf++", chrf({ lowercase, wordOrder: 2 })],
    ["ter", ter({ tokenizer: terTokenizer })],
  ]);
  const keys = new Set(options.metrics.toLowerCase().split(/\s*,\s*/));
  const metrics = [...keys].map((key): [string, Metric] => {
    const metric = known.get(key);
    if (!metric) throw new UserError(`--metrics: there is no "${key}". Choose from ${[...known.keys()].join(", ")}.`);
    return [key, metric];
  });
  const usesChoice = (keys.has("bleu") && !options.tokenizer) || (keys.has("ter") && !options.terTokenizer);
  if (chosen.note && usesChoice) report(`${chosen.note} --tokenizer and --ter-tokenizer choose otherwise.`);
  return metrics;
}

function measure(metric: Metric, systems: TextFile[], references: string[][], options: ScoreOptions): Result[] {
  const statistics = systems.map(({ lines }) => segmentStatistics(metric, lines, references));
  const estimates = options.intervals
    ? systems.map(({ name }, index) => estimate(metric, [statistics[index]!], name))
    : [];
  return statistics.map((segments, index) => {
    const estimated = estimates[index];
    return {
      score: metric.score(sumStatistics(segments)),
      interval: estimated && intervalOf(estimated, metric),
      p: estimated && index > 0 ? pairedTest(estimates[0]!, estimated) : undefined,
      sentences: options.sentences ? segments.map((own) => bySentence(metric).score(own)) : undefined,
    };
  });
}

function asJson(columns: Column[], system: number, { ref, intervals, sentences }: ScoreOptions) {
  const each = (value: (result: Result, metric: Metric) => unknown) =>
    Object.fromEntries(columns.map(({ key, metric, results }) => [key, value(results[system]!, metric)]));
  return {
    ...each(({ score }) => score),
    signatures: each((_, metric) => signatureOf(metric, ref.length)),
    intervals: intervals && each(({ interval }) => interval),
    p: intervals && system > 0 ? each(({ p }) => p) : undefined,
    sentenceSignatures: sentences && each((_, metric) => signatureOf(bySentence(metric), ref.length)),
    sentences: columns[0]!.results[system]!.sentences?.map((_, line) => each((result) => result.sentences![line])),
  };
}

function systemTable(systems: string[], columns: Column[]): string[] {
  const cell = ({ score, interval, p }: Result) =>
    [score.toFixed(2).padStart(6), interval && formatInterval(interval, 2), p && `p=${p.toFixed(3)}`]
      .filter(Boolean)
      .join(" ");
  return table([
    ["System", ...columns.map(({ metric }) => metric.name.padStart(6))],
    ...systems.map((system, index) => [system, ...columns.map(({ results }) => cell(results[index]!))]),
  ]);
}

function sentenceTable(systems: string[], columns: Column[]): string[] {
  const rows = systems.flatMap((system, index) =>
    columns[0]!.results[index]!.sentences!.map((_, line) => [
      system,
      `${line + 1}`,
      ...columns.map(({ results }) => results[index]!.sentences![line]!.toFixed(2)),
    ]),
  );
  return table([["System", "Line", ...columns.map(({ metric }) => metric.name)], ...rows], [1, 2, 3, 4, 5]);
}
