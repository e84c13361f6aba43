// Rows that share a sentence, directly or through others, form a group. A split that moves whole groups drops nothing.
import { join } from "node:path";
import { countRows, readRows } from "./corpus.ts";
import { withDatabase } from "./database.ts";
import { fingerprint, pairFingerprint } from "./fingerprint.ts";
import { sentencesOf, textColumns } from "./fold.ts";
import { type Job, tracked } from "./job.ts";
import { createTable, queryRows } from "./parquet.ts";

/** A larger group, such as every "Thank you", would crowd a dev or test set. */
const largeGroup = 10;

const sharedSentences = `
  SELECT position, earliest FROM sentences
  JOIN (SELECT sentence, min(position) AS earliest FROM sentences GROUP BY sentence HAVING count(*) > 1) USING (sentence)
  WHERE position > earliest`;

export interface ShuffledGroups {
  /** For each row, the position of its group's first row. */
  groupOf: Uint32Array;
  /** Row positions, with small groups in a seeded order and then the rows of large ones. */
  order: Uint32Array;
}

export async function shuffleGroups(job: Job, corpus: string, seed: number): Promise<ShuffledGroups> {
  const total = await countRows(corpus);
  const ranks = new Uint32Array(total);
  const groupOf = ranks.map((_, position) => position);

  async function* sentences() {
    let next = 0;
    for await (const batch of tracked(job, readRows(corpus, textColumns), total)) {
      yield batch.flatMap((row) => {
        const position = next++;
        ranks[position] = Number(
          BigInt.asUintN(32, pairFingerprint(row.originalSource, row.originalTarget, `${seed}`)),
        );
        return sentencesOf(row).map((sentence) => ({ position, sentence: fingerprint(sentence) }));
      });
    }
  }
  await withDatabase(
    join(job.scratch, "spill"),
    async (database) => {
      await createTable(database, "sentences", { position: "integer", sentence: "integer" }, sentences());
      for await (const links of queryRows<{ position: number; earliest: number }>(database, sharedSentences)) {
        for (const { position, earliest } of links) unite(groupOf, position, earliest);
      }
    },
    job.signal,
  );
  for (let position = 0; position < total; position++) groupOf[position] = rootOf(groupOf, position);
  return { groupOf, order: orderRows(groupOf, ranks) };
}

function rootOf(parents: Uint32Array, position: number): number {
  let current = position;
  while (parents[current] !== current) {
    parents[current] = parents[parents[current]!]!;
    current = parents[current]!;
  }
  return current;
}

function unite(parents: Uint32Array, a: number, b: number): void {
  const roots = [rootOf(parents, a), rootOf(parents, b)];
  parents[Math.max(...roots)] = Math.min(...roots);
}

function orderRows(groupOf: Uint32Array, ranks: Uint32Array): Uint32Array {
  const sizes = new Uint32Array(groupOf.length);
  // A wrapping sum is as random as one rank, whatever the group's size and the order of its rows.
  const groupRanks = new Uint32Array(groupOf.length);
  groupOf.forEach((group, position) => {
    sizes[group]!++;
    groupRanks[group]! += ranks[position]!;
  });
  const keys = new BigUint64Array(groupOf.length);
  groupOf.forEach((group, position) => {
    const rank = sizes[group]! > largeGroup ? 2 ** 31 + (ranks[position]! >>> 1) : groupRanks[group]! >>> 1;
    keys[position] = (BigInt(rank) << 32n) | BigInt(position);
  });
  keys.sort();
  return groupOf.map((_, index) => Number(BigInt.asUintN(32, keys[index]!)));
}
