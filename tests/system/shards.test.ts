import { join } from "node:path";
import { expect, test } from "vitest";
import { countRows } from "../../datasets/corpus.ts";
import { experimentFile, Project, stepOf } from "../support/project.ts";

const rows = 5000;
/** Small files would share a shard. */
const text = `${"word ".repeat(200)}\n`.repeat(rows);

test("a step of several shards fans out, and loses no row", async () => {
  const project = Project.forThisTest({
    ...Object.fromEntries(["a.hi", "a.en", "b.hi", "b.en"].map((name) => [`hindi/${name}`, text])),
    "toy.ts": experimentFile('read("hindi", { name: "hindi", source: "hi", target: "en" });'),
  });
  const { key } = stepOf(await project.json("run", "toy.ts"), "read-hindi");
  const shards = project.events("toy-1", { type: "shard-finished" }).map(({ shard }) => shard);
  expect(shards.sort()).toEqual([0, 1]);
  expect(await countRows(join(project.home, "artifacts", key, "corpus"))).toBe(2 * rows);
});
