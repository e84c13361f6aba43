import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Row } from "../datasets/corpus.ts";
import { countOf } from "../datasets/counts.ts";
import { findCorpusFiles } from "../datasets/find-files.ts";
import { readCorpusFiles } from "../datasets/formats/registry.ts";
import { writeFiles } from "../datasets/formats/write-files.ts";
import { jsonLinesLayout, type WrittenLanguages } from "../datasets/formats/writers.ts";
import { UserError } from "../plan/errors.ts";
import { parseRead, type ReadOptions } from "../plan/steps/sources.ts";
import { listRuns } from "../store/runs.ts";
import { Store } from "../store/store.ts";
import { interruption } from "./interruption.ts";
import { type OutputOptions, printResult, report } from "./output.ts";

type Choices = Partial<Omit<ReadOptions, "paths">> & { language?: string };

export interface OpenCorpus {
  batches: AsyncIterable<Row[]>;
  languages: WrittenLanguages;
  /** The files that it is read from. */
  paths: string[];
}

async function openFiles(patterns: string[], choices: Choices): Promise<OpenCorpus> {
  if (choices.language ? choices.source || choices.target : !choices.source || !choices.target) {
    throw new UserError("read: give both --source and --target, or --language alone for monolingual text.");
  }
  const options = parseRead(patterns, choices);
  const files = await findCorpusFiles(options, process.cwd(), report);
  return { batches: readCorpusFiles(files, options, report), languages: options, paths: files.map(({ path }) => path) };
}

function namesAStep([reference, ...others]: string[]): boolean {
  const [run, step] = reference!.split("/");
  if (others.length > 0 || !step || existsSync(reference!)) return false;
  return listRuns(new Store()).some(({ id, experiment }) => run === id || run === experiment);
}

export async function readCommand(
  files: string[],
  { output, json, ...choices }: Choices & OutputOptions & { output?: string },
): Promise<void> {
  // A folder of data often has its experiment's name, so languages mean files.
  const isStep = Object.keys(choices).length === 0 && namesAStep(files);
  const { batches, languages, paths } = isStep
    ? (await import("./stored-corpus.ts")).openStoredCorpus(files[0]!)
    : await openFiles(files, choices);
  if (!output) {
    for await (const batch of batches) {
      if (!process.stdout.write(batch.map(jsonLinesLayout.line).join(""))) await once(process.stdout, "drain");
    }
    return;
  }

  const signal = interruption("interrupted; nothing was written.");
  const written = await writeFiles(output, batches, languages, paths, signal);
  if (written.altered > 0) {
    report(
      `in ${countOf(written.altered, "row")}, a space stands for a line break, tab or control character; .jsonl keeps them`,
    );
  }
  printResult({ json }, written, () => `${countOf(written.rows, "row")} written to ${written.paths.join(" and ")}`);
}
