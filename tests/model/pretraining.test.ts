import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dictionary, pairs, pretrain, split, subwords, targetOnly, train, wordVectors } from "kunar";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { loadTorchTranslator } from "../../model/translating/torch-translator.ts";
import { readSafetensors } from "../../tensor/safetensors.ts";
import { loadVocabulary } from "../../text/subwords/vocabulary.ts";
import { counter, counting, numerals, textOf } from "../support/counting.ts";
import { runPlan } from "../support/run-plan.ts";
import { temporaryFolder } from "../support/step.ts";
import { device } from "../support/tiny-model.ts";

const weightsIn = (folder) => readSafetensors(join(folder, "weights.safetensors"));
const rowOf = ({ values, shape: [, width] }, id) => values.slice(id * width, (id + 1) * width);

let done = {};
beforeAll(async () => {
  done = await runPlan(() => {
    const texts = ["fr", "en"].map((language, seed) => textOf(counting(800, seed, language), language));
    const entries = numerals.fr.map((word, digit) => [word, numerals.en[digit]]);
    const vocabulary = subwords(texts);
    const options = { ...counter, encoderLayers: 2, vocabulary, dev: 20, noise: { inject: 0.34, mask: 0.05 } };
    const parent = pretrain("parent", texts, {
      ...options,
      dictionary: dictionary(entries, { source: "fr", target: "en" }),
    });
    const data = split(pairs(counting(60, 3, "fr", "en"), { source: "fr", target: "en" }), { dev: 10 });
    const own = targetOnly(vocabulary, texts[1]);
    const withoutSevens = counting(150, 4, "fr", "en").filter(([source]) => !source.includes("sept"));
    const few = split(pairs(withoutSevens, { name: "few", source: "fr", target: "en" }), { dev: 10 });
    const { layers, width, heads, feedForward, ...learning } = counter;
    return {
      parent,
      child: train("child", data, { from: parent, vocabulary: own, maxSteps: 1 }),
      rehearsing: train("rehearsing", few, { ...learning, from: parent, vocabulary: own, rehearse: true }),
    };
  });
});

test("pre-training learns to restore injected words, in both languages", async () => {
  const translator = loadTorchTranslator(done.folderOf(done.handles.parent), { device });
  onTestFinished(translator.free);
  expect(await translator.translate(["one deux five seven", "huit three un un"])).toEqual([
    "one two five seven",
    "huit trois un un",
  ]);
});

test("a child that rehearses its parent's text translates a term that only the dictionary has", async () => {
  expect(done.resultOf("rehearsing").summary.text).toContain("rehearsing the parent's text");
  const translator = loadTorchTranslator(done.folderOf(done.handles.rehearsing), { device });
  onTestFinished(translator.free);
  expect(await translator.translate(["deux sept un cinq", "sept huit trois"])).toEqual([
    "two seven one five",
    "seven eight three",
  ]);
});

test("a pre-training that is stopped halfway ends with the unbroken one's bytes", async () => {
  const [controller, own] = [new AbortController(), temporaryFolder()];
  const record = ({ data: { update } }) => update === 200 && controller.abort();
  await expect(
    done.run("parent", { signal: controller.signal, record, checkpoints: { own, earlier: [] } }),
  ).rejects.toThrow("aborted");
  const resumed = await done.run("parent", { checkpoints: { own: temporaryFolder(), earlier: [own] } });
  expect(resumed.events[0].message).toBe("resumed from update 200");
  const [ours, unbroken] = [resumed, done.resultOf("parent")].map(({ output }) =>
    readFileSync(join(output("model"), "weights.safetensors")),
  );
  expect(ours.equals(unbroken)).toBe(true);
});

test("a child keeps the deeper encoder, and each piece of its target-only vocabulary keeps its row", () => {
  const folders = [done.folderOf(done.handles.parent), done.resultOf("initialize-child").output("model")];
  const [[parent, child], [joint, own]] = [folders.map(weightsIn), folders.map(loadVocabulary)];
  expect(["encoder.1.self.qkv", "decoder.1.self.qkv"].map((name) => child.has(name))).toEqual([true, false]);
  expect(own.target.size).toBeLessThan(joint.target.size);
  expect(child.get("source.embedding").values).toEqual(parent.get("embedding").values);
  for (const word of numerals.en) {
    const [[before], [after]] = [joint, own].map(({ target }) => target.encode(word));
    expect(rowOf(child.get("target.embedding"), after)).toEqual(rowOf(parent.get("embedding"), before));
    expect(child.get("output.bias").values[after]).toBe(parent.get("output.bias").values[before]);
  }
});

test("a child in a script of its own gets merges, and embeddings can start from word vectors", async () => {
  const toGreek = (text) => text.replace(/[a-z]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 848));
  const { resultOf } = await runPlan(() => {
    const rows = counting(200, 1, "fr", "en");
    const data = (source, spell) =>
      split(
        pairs(
          rows.map(([a, b]) => [spell(a), b]),
          { source, target: "en" },
        ),
        { dev: 5 },
      );
    const french = data("fr", String);
    const embeddings = wordVectors(french, { side: "both", dimensions: 32, subsample: 0 });
    const still = { ...counter, maxSteps: 1, learningRate: 1e-9 };
    train("plain", french, still);
    train("child", data("el", toGreek), { ...still, from: train("parent", french, { ...still, embeddings }) });
  });
  const { source } = loadVocabulary(resultOf("child").output("model"));
  expect(source.encode(toGreek("quatre cinq"))).toHaveLength(2);

  const [plain, parent] = ["plain", "parent"].map((name) => weightsIn(resultOf(name).output("model")).get("embedding"));
  const gapAt = (id) => Math.hypot(...rowOf(plain, id).map((value, column) => value - rowOf(parent, id)[column]));
  expect(gapAt(source.encode("quatre")[0])).toBeGreaterThan(0.5);
  expect(gapAt(10)).toBeLessThan(1e-4);
});
