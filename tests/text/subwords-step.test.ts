import { expect, test } from "vitest";
import { readShare } from "../../activities/steps/sample-text.ts";
import { subwordsStep } from "../../activities/steps/subwords.ts";
import { targetOnlyStep } from "../../activities/steps/target-only.ts";
import { subwordsSchema } from "../../plan/steps/subwords.ts";
import { seededRandom } from "../../tensor/random.ts";
import { saveLexicons } from "../../text/segment/segmenter.ts";
import { CorpusSample } from "../../text/subwords/sample.ts";
import { loadVocabulary } from "../../text/subwords/vocabulary.ts";
import { makeCorpus, runStep, temporaryFolder } from "../support/step.ts";

const repeated = (count, source, target) => makeCorpus(Array.from({ length: count }, () => [source, target]));

async function learn(corpora, options = {}, more = {}) {
  const result = await runStep(subwordsStep, { options: subwordsSchema.parse(options), inputs: { corpora }, ...more });
  return { ...result, ...loadVocabulary(result.output("vocabulary")) };
}

test("a shared vocabulary covers the working text of both sides", async () => {
  const row = { source: "ab", target: "cd", originalSource: "AB", originalTarget: "CD", origin: "notes:1" };
  const { source, shared, summary, progress } = await learn([await makeCorpus([row])]);
  expect(shared).toBe(true);
  expect(source.missingCharacters("abcdAC")).toEqual(["A", "C"]);
  expect(summary.text).toBe("264 shared pieces");
  expect(progress.at(-1)).toEqual({ done: 1, total: 1, unit: "rows" });
});

test("separate vocabularies see one side each", async () => {
  const { source, target, shared } = await learn([await repeated(2, "a", "b")], { shared: false });
  expect([shared, source.learnt, target.learnt]).toEqual([false, ["▁", "a", "▁a"], ["▁", "b", "▁b"]]);
});

test("balance weighs a small corpus like a large one", async () => {
  const corpora = [await repeated(100, "a", "a"), await repeated(2, "b b", "b"), await repeated(0)];
  expect((await learn(corpora)).source.learnt.slice(-2)).toEqual(["▁a", "▁b"]);
  expect((await learn(corpora, { balance: true })).source.learnt.slice(-2)).toEqual(["▁b", "▁a"]);
});

test("no rows is an error, and a cancelled step stops", async () => {
  await expect(learn([await repeated(0)])).rejects.toThrow("no training rows");
  const signal = AbortSignal.abort(new Error("cancelled"));
  await expect(learn([await repeated(1, "a", "b")], {}, { signal })).rejects.toThrow("cancelled");
});

test("a sample is bounded and even, and still has every character", () => {
  const sample = new CorpusSample(7000);
  const random = seededRandom(1);
  for (let row = 0; row < 20_000; row++) {
    sample.add({ source: row < 10_000 ? "old" : "new", target: String.fromCodePoint(0x20000 + row) }, random(2 ** 30));
  }
  expect(sample.size).toBeGreaterThanOrEqual(800);
  expect(sample.size).toBeLessThanOrEqual(1000);
  expect(new Map(sample.words(["source"])).get("old") / sample.size).toBeCloseTo(0.5, 1);
  expect([...sample.characters(["target"])]).toHaveLength(20_000);
});

test("monolingual text adds to the side that it is given for, and tags are kept", async () => {
  const inputs = {
    corpora: [await repeated(1, "a", "b")],
    sourceTexts: [await repeated(1, "s", "")],
    targetTexts: [await repeated(1, "t", "")],
  };
  const { source, target } = await learn([], { shared: false, tags: ["<2x>"] }, { inputs });
  expect(source.learnt).toEqual(["<2x>", "▁", "a", "s"]);
  expect(target.learnt).toEqual(["<2x>", "▁", "b", "t"]);
});

test("the summary counts the characters that found no room", async () => {
  const letters = String.fromCodePoint(...Array.from({ length: 100 }, (_, index) => 0x4e00 + index));
  const { summary } = await learn([await repeated(1, letters, letters)], { size: 300 });
  expect(summary.text).toBe("300 shared pieces; no room for 60 rare characters, spelt in bytes");
});

test("a share of a corpus is even, even where its rows alternate, and follows the seed", async () => {
  const folder = await makeCorpus(Array.from({ length: 2000 }, (_, row) => [`${row}`, "x"]));
  async function read(seed) {
    const rows = [];
    for await (const pairs of readShare({ folder, columns: "source" }, 0.1, seed))
      rows.push(...pairs.map(({ source }) => Number(source)));
    return rows;
  }
  const rows = await read(1);
  expect(Math.abs(rows.length - 200)).toBeLessThan(5);
  expect(Math.abs(rows.filter((row) => row < 1000 && row % 2 === 0).length - 50)).toBeLessThan(5);
  expect(await read(1)).toEqual(rows);
  expect(await read(2)).not.toEqual(rows);
});

test("whole words may be a segmenter's", async () => {
  const segmenter = temporaryFolder();
  saveLexicons(segmenter, { chinese: new Map(), tibetan: new Map([["རྡོ་རྗེ", 5]]) });
  const inputs = { corpora: await repeated(2, "རྡོ་རྗེའི་སྐུ།", "vajra body."), segmenter };
  const { source, target, summary } = await learn([], { wholeWords: true, shared: false }, { inputs });
  expect([source.learnt.join(" "), target.learnt.join(" ")]).toEqual(["▁ ▁རྡོ་རྗེ ། འི་ སྐུ", "▁ ▁body ▁vajra ."]);
  expect(summary.text).toBe("264 source and 263 target pieces, each a whole word");
});

test("a target-only vocabulary keeps the source, and the pieces of targets and of monolingual text", async () => {
  const [corpora, targetTexts] = [await repeated(2, "xy", "ab"), await repeated(2, "c", "")];
  const joint = await learn([corpora, targetTexts]);
  const inputs = { vocabulary: joint.output("vocabulary"), corpora, targetTexts };
  const { output, summary } = await runStep(targetOnlyStep, { options: {}, inputs });
  const { source, target, shared } = loadVocabulary(output("vocabulary"));
  expect([shared, source.learnt]).toEqual([false, joint.source.learnt]);
  expect(target.learnt).toEqual(["▁", "a", "b", "c", "▁a", "▁c", "▁ab"]);
  expect(summary.text).toBe("270 source pieces, 266 of them for the target");
});
