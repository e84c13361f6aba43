import { join } from "node:path";
import { expect, test } from "vitest";
import { readAllRows } from "../../datasets/corpus.ts";
import { Store } from "../../store/store.ts";
import { readyWorker } from "../../workers/worker-record.ts";
import { digestsOf, experimentFile, numberFiles, Project, signal, stepOf, until } from "../support/project.ts";

const pairs = numberFiles("pairs", "hi", 300);
const files = {
  ...pairs,
  // It holds every dev and test sentence.
  "mono.en": pairs["pairs.en"] + numberFiles("more", "hi", 2700, 5_000_003)["more.en"],
  "toy.ts": `import { backTranslate, reverse } from "kunar";${experimentFile(`
    const data = corpus("pairs", "hi");
    const [forward, backward] = [data, reverse(data)].map((own, index) => train("m" + index, own, { ...tiny, maxSteps: 150 }));
    const options = { name: "back", sampling: { topK: 3 }, tag: "<bt>", roundTrip: { through: forward, minChrf: 40 } };
    backTranslate(backward, read("mono.en", { language: "en" }), options);`)}`,
};

test("back-translation that is killed halfway goes on at its shard, and lets no held-out sentence in", async () => {
  const [unbroken, killed] = [Project.forThisTest(files), Project.forThisTest(files)];
  const expected = await unbroken.json("run", "toy.ts");

  const shardsDone = () =>
    killed.events("toy-1", { type: "shard-finished", step: "translate-m1" }).map(({ shard }) => shard);
  const first = killed.start("run", "toy.ts");
  await until(() => shardsDone().length >= 2);
  const { process: worker, server } = readyWorker(new Store(killed.home));
  for (const { pid } of [first.child, worker, server]) signal(pid, "SIGKILL");
  await first.result;
  const before = shardsDone();
  expect(before.length).toBeLessThan(6);

  expect(digestsOf(await killed.json("resume"))).toEqual(digestsOf(expected));
  expect(shardsDone().filter((shard) => before.includes(shard))).toEqual(before);

  const rowsOf = (step, output) =>
    readAllRows(
      [join(unbroken.home, "artifacts", stepOf(expected, step).key, output, "part-00000.parquet")],
      ["source", "target"],
    );
  const synthetic = await rowsOf("tag-back", "corpus");
  const heldOut = [...(await rowsOf("split-pairs", "dev")), ...(await rowsOf("split-pairs", "test"))];
  const made = await rowsOf("synthesize-back", "corpus");
  expect(made.filter(({ target }) => heldOut.some((row) => row.target === target))).toEqual([]);
  expect(made.length).toBeGreaterThan(2900);
  expect(synthetic.length + (await rowsOf("roundtrip-back", "dropped")).length).toBe(made.length);
  expect(synthetic.every(({ source }) => /^<bt> h[a-j]/.test(source))).toBe(true);
});
