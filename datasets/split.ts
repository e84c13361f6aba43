import { UserError } from "../plan/errors.ts";
import type { SplitOptions } from "../plan/steps/select.ts";
import { countRows, listParts, readRows } from "./corpus.ts";
import { countOf, formatCount } from "./counts.ts";
import { fileList, parquetFiles, withDatabase } from "./database.ts";
import { divideCorpus, tally, type Verdict } from "./divide.ts";
import { readTexts, type Texts, textColumns } from "./fold.ts";
import { type ShuffledGroups, shuffleGroups } from "./groups.ts";
import { HeldOut } from "./held-out.ts";
import type { Job } from "./job.ts";
import { createTable, queryRows } from "./parquet.ts";

/** Corpus folders. `dev` and `test` are the user's own, if any. */
export interface SplitInputs {
  corpus: string;
  dev?: string;
  test?: string;
}

type PlacedRow = Texts & { position: number };

/** Returns the divided parts' folders. */
export async function splitCorpus(job: Job, inputs: SplitInputs, options: SplitOptions): Promise<string[]> {
  const { corpus } = inputs;
  const total = await countRows(corpus);
  const wanted = options.dev + options.test;
  if (total <= wanted) {
    throw new UserError(
      `the corpus has ${countOf(total, "row")}: too few to set aside ${formatCount(options.dev)} for dev and ` +
        `${formatCount(options.test)} for test and still train. Ask for fewer.`,
    );
  }
  const ownDev = await readTexts(inputs.dev ? [inputs.dev] : []);
  const ownTest = await readTexts(inputs.test ? [inputs.test] : []);
  const groups = wanted > 0 ? await shuffleGroups(job, corpus, options.seed) : undefined;
  const draw = async (side: "dev" | "test", avoided: Texts[]) =>
    groups && options[side] > 0 ? drawRows(corpus, groups, side, options[side], avoided) : [];

  const drawnTest = await draw("test", ownDev);
  const testRows = [...ownTest, ...drawnTest];
  const drawnDev = await draw("dev", testRows);
  const drawn = new Map<number, Verdict>([
    ...drawnTest.map(({ position }) => [position, "test"] as const),
    ...drawnDev.map(({ position }) => [position, "dev"] as const),
  ]);

  const test = new HeldOut(testRows);
  const keptDev = [...ownDev.filter((row) => !test.isRepeatedBy(row)), ...drawnDev];
  if (ownDev.length > 0 && keptDev.length === 0) {
    throw new UserError("every dev row repeats a test sentence. Give dev and test different text.");
  }
  const heldOut = new HeldOut([...testRows, ...keptDev]);
  const judgeTraining = (row: Texts, position: number): Verdict =>
    drawn.get(position) ??
    (!heldOut.isRepeatedBy(row) ? "train" : test.isRepeatedBy(row) ? "repeats-test" : "repeats-dev");

  const folders = await divideByText(job, corpus, judgeTraining);
  if ((await tally(folders)).kept.train === 0) {
    throw new UserError("no rows are left to train on: the rest all repeat a dev or test sentence. Hold out less.");
  }
  if (inputs.dev)
    folders.push(...(await divideByText(job, inputs.dev, (row) => (test.isRepeatedBy(row) ? "repeats-test" : "dev"))));
  if (inputs.test) folders.push(...(await divideByText(job, inputs.test, () => "test")));
  return folders;
}

function divideByText(job: Job, corpus: string, judge: (row: Texts, position: number) => Verdict): Promise<string[]> {
  return divideCorpus(job, corpus, async ({ path, first }) => {
    const verdicts: Verdict[] = [];
    for await (const batch of readRows(path, textColumns)) {
      for (const row of batch) verdicts.push(judge(row, first + verdicts.length));
    }
    return verdicts;
  });
}

/** Draws exactly `size` rows from the front of the shuffled order, none of which repeats an avoided row. */
async function drawRows(corpus: string, groups: ShuffledGroups, side: string, size: number, avoided: Texts[]) {
  const { order, groupOf } = groups;
  const taken = new HeldOut(avoided);
  // Spare rows, so that small groups can fill the last places.
  for (let poolSize = 2 * size + avoided.length + 100; ; poolSize *= 2) {
    const pool = await fetchRows(corpus, order.subarray(0, poolSize));
    const usable = pool.filter((row) => row.source.trim() && row.target.trim() && !taken.isRepeatedBy(row));
    if (usable.length >= 2 * size || (poolSize >= order.length && usable.length >= size)) {
      return takeWholeGroups(usable, groupOf, size);
    }
    if (poolSize < order.length) continue;
    throw new UserError(
      `${side} needs ${countOf(size, "row")}, but only ${formatCount(usable.length)} have text on both sides and ` +
        "share no sentence with the other held-out rows. Ask for fewer.",
    );
  }
}

/** Cuts a group only if no whole ones add up to `size`. Its other rows are then dropped as repeats. */
function takeWholeGroups(rows: PlacedRow[], groupOf: Uint32Array, size: number): PlacedRow[] {
  const groups = new Map<number, PlacedRow[]>();
  for (const row of rows) {
    const group = groupOf[row.position]!;
    if (!groups.has(group)) groups.set(group, []);
    groups.get(group)!.push(row);
  }
  const chosen: PlacedRow[] = [];
  const passedOver: PlacedRow[] = [];
  for (const group of groups.values()) {
    const list = chosen.length + group.length <= size ? chosen : passedOver;
    for (const row of group) list.push(row);
  }
  return [...chosen, ...passedOver].slice(0, size);
}

function fetchRows(corpus: string, positions: Uint32Array): Promise<PlacedRow[]> {
  return withDatabase("", async (database) => {
    const wanted = Array.from(positions, (position) => ({ position }));
    await createTable(database, "wanted", { position: "integer" }, wanted);
    const query = `
      FROM (SELECT row_number() OVER () - 1 AS position, ${textColumns.join(", ")} FROM ${parquetFiles})
      SEMI JOIN wanted USING (position)`;
    const rows = new Map<number, PlacedRow>();
    for await (const batch of queryRows<PlacedRow>(database, query, { files: fileList(listParts(corpus)) })) {
      for (const row of batch) rows.set(row.position, row);
    }
    return wanted.map(({ position }) => rows.get(position)!);
  });
}
