import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { UserError } from "../plan/errors.ts";
import { gatherRun, type RunData } from "../report/data/gather.ts";
import { readRecord } from "../report/data/record.ts";
import { type Finding, plainText, resultFindings, runFindings } from "../report/findings.ts";
import { drawPage } from "../report/page/page.ts";
import { scoreTables } from "../report/score-tables.ts";
import { findRun } from "../store/runs.ts";
import { Store } from "../store/store.ts";
import { type OutputOptions, printResult } from "./output.ts";

type Format = "html" | keyof typeof scoreTables;

interface ReportOptions extends OutputOptions {
  output?: string;
  format?: Format;
}

const formatByEnding: Record<string, Format> = { ".md": "markdown", ".tex": "latex", ".csv": "csv" };

export async function reportCommand(reference: string | undefined, options: ReportOptions): Promise<void> {
  const store = new Store();
  const data = await gatherRun(readRecord(store, findRun(store, reference)));
  const format = options.format ?? formatByEnding[extname(options.output ?? "").toLowerCase()] ?? "html";
  if (format !== "html" && data.results.length === 0) {
    throw new UserError(`${data.run} has no scores to put in a table. To see why: kunar report ${data.run}`);
  }
  const text = format === "html" ? drawPage(data) : scoreTables[format](data.results);
  const output = options.output ?? (format === "html" ? `${data.run}.html` : undefined);
  const outcome = { run: data.run, status: data.status, format, findings: findingsOf(data) };
  if (output === undefined) return printResult(options, { ...outcome, text }, () => text.trimEnd());
  const path = write(output, text);
  printResult(options, { ...outcome, output: path }, () => [path]);
}

function findingsOf(data: RunData) {
  const inWords = ({ kind, headline, detail }: Finding) => ({
    kind,
    text: `${plainText(headline)} ${plainText(detail)}`.trim(),
  });
  return [
    ...runFindings(data).map(inWords),
    ...data.results.flatMap((result) =>
      resultFindings(result).map((finding) => ({
        comparison: result.comparison,
        testSet: result.testSet.name,
        ...inWords(finding),
      })),
    ),
  ];
}

function write(output: string, text: string): string {
  const path = resolve(output);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (error) {
    throw new UserError(`Cannot write the report (${(error as Error).message}). Name another file with --output.`);
  }
  return path;
}
