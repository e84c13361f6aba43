import { once } from "node:events";
import type { DroppedRow } from "../datasets/corpus.ts";
import { type Counts, countOf, describeCounts, formatCount } from "../datasets/counts.ts";
import { type Database, withDatabase } from "../datasets/database.ts";
import { UserError } from "../plan/errors.ts";
import { outputFolder } from "../store/artifacts.ts";
import { findStep, finishedArtifact } from "../store/finished-step.ts";
import { listRuns, runCalled } from "../store/runs.ts";
import { Store } from "../store/store.ts";
import type { InspectOptions } from "./inspect.ts";
import { droppedFor, type OutputReport, reportOutput, type Sample, tablesIn } from "./inspect-outputs.ts";
import { printResult } from "./output.ts";
import { excerpt, printable } from "./printable.ts";

const indent = (lines: string[]) => lines.map((line) => `  ${line}`);

function findFinished(store: Store, reference: string) {
  const [runName, name] = reference.split("/") as [string, string];
  const run = runCalled(listRuns(store), runName);
  if (!run) throw new UserError(`There is no file ${reference}, and no run "${runName}" in ${store.home}.`);
  const step = findStep(run, name, "step");
  return { run: run.id, step, artifact: finishedArtifact(store, run.id, step.name) };
}

const isStructure = (value: unknown): value is object => typeof value === "object" && value !== null;

const scalar = (value: unknown) =>
  typeof value === "number" ? value.toLocaleString("en-US", { maximumFractionDigits: 4 }) : excerpt(String(value));

const inline = (record: object) =>
  Object.entries(record)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => (Array.isArray(record) ? scalar(value) : `${name}: ${scalar(value)}`))
    .join(", ");

/** A summary's details as an outline. What is short and flat takes one line. */
function outline(details: object): string[] {
  return Object.entries(details).flatMap(([name, value]) => {
    const label = Array.isArray(details) ? "-" : `${name}:`;
    if (!isStructure(value)) return [`${label} ${scalar(value)}`];
    if (Object.keys(value).length === 0) return [];
    const isFlat = !Object.values(value).some(isStructure) && inline(value).length <= 100;
    return isFlat ? [`${label} ${inline(value)}`] : [label, ...indent(outline(value))];
  });
}

function sampleLines(sample: Sample | DroppedRow): string[] {
  if (!("origin" in sample)) return [inline(sample)];
  return [
    String(sample.origin) + ("wordClass" in sample ? ` (${excerpt(String(sample.wordClass))})` : ""),
    ...indent([sample.source, sample.target].map((text) => excerpt(String(text || "(empty)")))),
  ];
}

function outputLines({
  name,
  files,
  bytes,
  rows,
  samples = [],
  corpora,
  speakers,
  reasons = [],
}: OutputReport): string[] {
  const size = `${formatCount(Math.ceil(bytes / 1000))} kB`;
  const counts = (title: string, counted?: Counts) => (counted ? [`by ${title}: ${describeCounts(counted, 100)}`] : []);
  return [
    "",
    rows === undefined
      ? `${name}: ${size} in ${excerpt(files.join(", "))}`
      : `${name}: ${countOf(rows, "row")}, ${size}`,
    ...indent([
      ...counts("corpus", corpora),
      ...counts("speaker", speakers),
      ...samples.flatMap(sampleLines),
      ...reasons.flatMap(({ reason, rows, samples }) => [
        `${reason}: ${countOf(rows, "row")}`,
        ...indent(samples.flatMap(sampleLines)),
      ]),
    ]),
  ];
}

/** Streams, since a reason may have millions of rows. */
async function listDropped(
  database: Database,
  outputs: OutputReport[],
  reference: string,
  { dropped, json }: InspectOptions,
) {
  const output = outputs.find(({ reasons }) => reasons?.some(({ reason }) => reason === dropped));
  if (!output) {
    const known = outputs.flatMap(({ reasons = [] }) => reasons.map(({ reason }) => reason));
    const others = known.length > 0 ? ` for "${dropped}". Its reasons are: ${known.join(", ")}` : "";
    throw new UserError(`${reference} dropped no rows${others}.`);
  }
  const lineOf = (row: DroppedRow) =>
    json
      ? printable(JSON.stringify(row))
      : [row.origin, row.originalSource, row.originalTarget].map(printable).join("\t");
  for await (const rows of droppedFor(database, tablesIn(output.folder, output.files), dropped!)) {
    if (!process.stdout.write(rows.map((row) => `${lineOf(row)}\n`).join(""))) await once(process.stdout, "drain");
  }
}

export function inspectStep(reference: string, options: InspectOptions): Promise<void> {
  const store = new Store();
  const { run, step, artifact } = findFinished(store, reference);
  return withDatabase("", async (database) => {
    const outputs: OutputReport[] = [];
    for (const [name, { files }] of Object.entries(artifact.outputs)) {
      outputs.push(await reportOutput(database, name, outputFolder(store, artifact.key, name), Object.keys(files)));
    }
    if (options.dropped !== undefined) return listDropped(database, outputs, reference, options);

    const { key, summary } = artifact;
    const { text, ...details } = summary;
    const hasDropped = outputs.some(({ reasons }) => reasons);
    printResult(options, { run, step: step.name, kind: step.kind, key, summary, outputs }, () => [
      `${run}, ${step.label}: ${text}`,
      ...indent(outline(details)),
      ...outputs.flatMap(outputLines),
      ...(hasDropped ? ["", `To list all rows of one reason: kunar inspect ${run}/${step.name} --dropped REASON`] : []),
    ]);
  });
}
