// Runs one step on temporary folders, with no Temporal and no store. The folders go when the test file ends.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import type { Progress, Step, StepContext, StepEvent } from "../../activities/step.ts";
import { listParts, partName, type Row, rawRow, rowColumns, writePart } from "../../datasets/corpus.ts";
import { type Columns, readTable } from "../../datasets/parquet.ts";
import type { StepKind, StepOptions } from "../../plan/kinds.ts";

const root = mkdtempSync(join(tmpdir(), "kunar-step-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const temporaryFolder = () => mkdtempSync(join(root, "folder-"));

type Given<Kind extends StepKind> = Partial<Omit<StepContext<Kind>, "inputs">> & {
  options: StepOptions[Kind];
  /** Folders by role. */
  inputs?: Record<string, string | string[]>;
};

/** Anything else in `given`, such as `files`, `signal` or `checkpoints`, goes into the context as it is. */
export async function runStep<Kind extends StepKind>(step: Step<Kind>, { inputs = {}, ...given }: Given<Kind>) {
  const outputs = temporaryFolder();
  const events: StepEvent[] = [];
  const progress: Progress[] = [];
  const context: StepContext<Kind> = {
    inputs: (role) => [inputs[role] ?? []].flat(),
    input: (role) => context.inputs(role)[0],
    files: [],
    output(name) {
      mkdirSync(join(outputs, name), { recursive: true });
      return join(outputs, name);
    },
    scratch: temporaryFolder(),
    checkpoints: { own: temporaryFolder(), earlier: [] },
    threads: 1,
    device: "cpu",
    signal: new AbortController().signal,
    progress: (report) => progress.push(report),
    record: (event) => events.push(event),
    ...given,
  };
  const summary = "run" in step ? await step.run(context) : await step.finish(context, await runShards(step, context));
  return { summary, output: context.output, checkpoints: context.checkpoints, events, progress };
}

/** In each round, the last shard first and each with its own scratch, so that one which leans on another fails. */
async function runShards(step, context) {
  const folders = [];
  for (const length of [await step.countShards(context)].flat()) {
    const earlier = [...folders];
    folders.push(...Array.from({ length }, temporaryFolder));
    for (let shard = folders.length - 1; shard >= earlier.length; shard--) {
      await step.runShard({ ...context, scratch: temporaryFolder() }, shard, folders[shard], earlier);
    }
  }
  return folders;
}

/** A corpus folder of `[source, target]` pairs or whole rows. */
export async function makeCorpus(
  pairs: readonly (readonly string[] | Row)[],
  { rowsPerPart = 100_000, name = "fixture" } = {},
) {
  const folder = temporaryFolder();
  const rows = pairs.map((pair, index) => ("origin" in pair ? pair : rawRow(pair[0], pair[1], `${name}:${index + 1}`)));
  for (let part = 0; part * rowsPerPart < rows.length; part++) {
    await writePart(join(folder, partName(part)), rows.slice(part * rowsPerPart, (part + 1) * rowsPerPart));
  }
  return folder;
}

/** Every row of a folder of parts, or of one Parquet file. */
export async function allRows(path: string, columns: Columns | string[] = rowColumns) {
  const rows = [];
  for await (const batch of readTable(path.endsWith(".parquet") ? path : listParts(path), columns)) rows.push(...batch);
  return rows;
}
