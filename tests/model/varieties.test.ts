// Tags, back-translation and predicted vectors, on models that really learn.
import { join } from "node:path";
import fc from "fast-check";
import {
  concat,
  exportModel,
  mapVectors,
  pairs,
  reverse,
  split,
  subwords,
  tag,
  train,
  translate,
  wordVectors,
} from "kunar";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { readPairScores } from "../../datasets/pair-scores.ts";
import { loadTranslator } from "../../model/translating/exported-translator.ts";
import { loadTorchTranslator } from "../../model/translating/torch-translator.ts";
import { systemOf } from "../../plan/steps/translate.ts";
import { readSafetensors } from "../../tensor/safetensors.ts";
import { splitLeadingTags } from "../../text/leading-tags.ts";
import { counter, counting } from "../support/counting.ts";
import { runPlan } from "../support/run-plan.ts";
import { allRows } from "../support/step.ts";
import { device } from "../support/tiny-model.ts";

const corpus = (target, rows) => pairs(rows, { source: "fr", target });
const data = (target, seed) => split(corpus(target, counting(700, seed, "fr", target)), { dev: 20, test: 20 });

function translatorIn(folder) {
  const translator = loadTorchTranslator(folder, { device });
  onTestFinished(translator.free);
  return translator;
}

describe("a model of two varieties", () => {
  let done = {};
  beforeAll(async () => {
    done = await runPlan(() => {
      const both = concat([tag(data("de", 1), "<de>"), tag(data("de-CH", 2), "<ch>")]);
      const model = train("model", both, { ...counter, maxSteps: 600, stopOn: "bleu" });
      const twins = corpus("de", [
        ["deux un", "zwei eins"],
        ["deux un", "zwo eins"],
      ]);
      const scores = ["<de>", "<ch>"].map((name) => ({ ref: systemOf("", tag(model, name)).score(twins) }));
      return { model, both, scores, exported: exportModel(model), byRow: translate(model, both.test) };
    });
  });

  test("writes the variety that is asked for, also when exported, and in every sentence of a paragraph", async () => {
    const exported = await loadTranslator(done.resultOf("export-model").output("export"), { threads: 1 });
    onTestFinished(exported.free);
    for (const translator of [translatorIn(done.folderOf(done.handles.model)), exported]) {
      expect(translator.tags).toEqual(["<ch>", "<de>"]);
      expect(await translator.translate(["deux un cinq", " "], { tag: "<ch>" })).toEqual(["zwo eins föif", ""]);
      expect(await translator.translate("deux un cinq", { tag: "<de>" })).toBe("zwei eins fünf");
      expect(await translator.translate(["<ch> six deux", "<de> six deux"])).toEqual(["sechs zwo", "sechs zwei"]);
      expect(await translator.translate("<ch> six deux", { tag: "<de>" })).toBe("sechs zwei");
      const paragraph = await translator.translate("deux trois! deux sept", { tag: "<ch>", splitOver: 1 });
      expect(paragraph).toMatch(/^zwo .* zwo sieben$/);
    }
  });

  test("refuses to guess a tag, or to take an unknown one", async () => {
    const translator = translatorIn(done.folderOf(done.handles.model));
    await expect(translator.translate("un")).rejects.toThrow("trained under several tags (<de>, <ch>)");
    await expect(translator.translate("un", { tag: "<CH>" })).rejects.toThrow('Did you mean "<ch>"?');
  });

  test("translates each row of a tagged corpus under its own tag", async () => {
    const rows = await allRows(done.folderOf(done.handles.both.test));
    const written = await allRows(done.folderOf(done.handles.byRow), ["source", "translation"]);
    expect(written.map(({ source }) => source)).toEqual(rows.map((row) => row.originalSource));
    expect(written.filter(({ translation }, row) => translation === rows[row].target).length).toBeGreaterThan(34);
  });

  test("finds each variety's twin likelier under its tag", async () => {
    const [german, swiss] = await Promise.all(
      done.handles.scores.map((scores) => readPairScores(done.folderOf(scores))),
    );
    expect(german[0].logProbability).toBeGreaterThan(german[1].logProbability + 1);
    expect(swiss[1].logProbability).toBeGreaterThan(swiss[0].logProbability + 1);
    const translator = translatorIn(done.folderOf(done.handles.model));
    const [[best]] = await translator.candidates(["deux un"], { tag: "<de>", lengthPenalty: 0 });
    expect(german[0].logProbability).toBeCloseTo(best.score, 3);
  });

  test("chooses its checkpoint by BLEU, which its curve holds", async () => {
    const { summary, output } = done.resultOf("model");
    const curve = await allRows(join(output("curve"), "curve.parquet"), ["bleu"]);
    expect(summary.best.bleu).toBe(Math.max(...curve.map(({ bleu }) => bleu)));
    expect(summary.best.bleu).toBeGreaterThan(80);
  });
});

test("an ordinary model's child learns to predict vectors, keeps them fixed, and takes its variety's in their place", async () => {
  const { handles, folderOf, resultOf } = await runPlan(() => {
    const [standard, variety] = [data("de", 1), data("de-CH", 2)];
    const vocabulary = subwords([standard, variety]);
    const learning = { vocabulary, dimensions: 32, subsample: 0, epochs: 2, ngrams: true };
    const vectors = wordVectors([standard, reverse(standard)], learning);
    const mapped = mapVectors(wordVectors([variety, reverse(variety)], { ...learning, from: vectors }), {
      onto: vectors,
    });
    const settings = { ...counter, weightDecay: 0.01, maxSteps: 300 };
    const from = train("ordinary", standard, { ...counter, vocabulary, maxSteps: 200 });
    const parent = train("parent", standard, { ...settings, from, outputVectors: vectors });
    const child = train("child", variety, { ...settings, from: parent, outputVectors: mapped });
    return { parent, child, exported: exportModel(child) };
  });
  const exported = await loadTranslator(resultOf("export-child").output("export"), { threads: 1 });
  onTestFinished(exported.free);
  const translators = [translatorIn(folderOf(handles.parent)), translatorIn(folderOf(handles.child)), exported];
  const written = await Promise.all(translators.map((translator) => translator.translate("deux un cinq", { beam: 1 })));
  expect(written).toEqual(["zwei eins fünf", "zwo eins föif", "zwo eins föif"]);

  const [before, after] = [handles.parent, handles.child].map(
    (model) => readSafetensors(join(folderOf(model), "weights.safetensors")).get("output.vectors").values,
  );
  expect(after).not.toEqual(before);
  for (let start = 0; start < after.length; start += 32)
    expect(Math.hypot(...after.subarray(start, start + 32))).toBeCloseTo(1, 4);
});

test("reversing twice gives the rows back", async () => {
  const { handles, folderOf } = await runPlan(() => {
    const forward = corpus("de", counting(5, 1, "fr", "de"));
    return [forward, reverse(forward), reverse(reverse(forward))];
  });
  const [forward, backward, again] = await Promise.all(handles.map((handle) => allRows(folderOf(handle))));
  expect(backward.map((row) => row.originalSource)).toEqual(forward.map((row) => row.target));
  expect(again).toEqual(forward);
});

test("leading tags come off whole, and the rest is untouched", () => {
  const known = ["<a>", "<a>b", "2"];
  const rest = fc.string().filter((text) => !known.includes(text.split(" ")[0]));
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...known)), rest, (tags, text) => {
      expect(splitLeadingTags([...tags, text].join(" "), known)).toEqual([tags.join(" "), text]);
    }),
  );
});
