import { readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { encodePair, withBatch } from "../../model/batch.ts";
import { writeExport } from "../../model/exporting/export.ts";
import { readExportedModel } from "../../model/exporting/exported-model.ts";
import { licenceIn } from "../../model/published/marian-files.ts";
import { readPickle } from "../../model/published/pickle.ts";
import { readWeightFile } from "../../model/published/weight-files.ts";
import { extendVocabulary } from "../../model/training/child-vocabulary.ts";
import { transferWeights } from "../../model/training/transfer.ts";
import { OnnxDecoder } from "../../model/translating/onnx-decoder.ts";
import { searcherOn } from "../../model/translating/searcher.ts";
import { loadMembers } from "../../model/translating/torch-translator.ts";
import { translatorOf } from "../../model/translating/translator.ts";
import { toFloats } from "../../tensor/host.ts";
import { seededRandom } from "../../tensor/random.ts";
import { readSafetensors } from "../../tensor/safetensors.ts";
import { FIRST_LEARNT_ID, START_ID, UNKNOWN_ID } from "../../text/subwords/pieces.ts";
import { loadVocabulary, saveVocabulary } from "../../text/subwords/vocabulary.ts";
import { copyOfMarian, imported, marianFolder, recorded, urduPairs } from "../support/marian.ts";
import { testFolder } from "../support/stores.ts";
import { device, expectClose } from "../support/tiny-model.ts";

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

describe.each(["swish", "relu", "gelu"])("the %s model", (name) => {
  const cases = recorded[name];
  const sources = cases.map(({ source }) => source);
  const tables = { source: "vocab.json", target: name === "gelu" ? "target_vocab.json" : "vocab.json" };

  async function open() {
    const { folder } = await imported(marianFolder(name));
    const { description, members, free } = loadMembers([folder], device);
    onTestFinished(free);
    /** For each of our ids, Marian's. */
    const theirs = (side) => {
      const [table, tokenizer] = [readJson(marianFolder(name), tables[side]), description.vocabulary[side]];
      return Array.from({ length: tokenizer.size }, (_, id) => table[id === START_ID ? "<pad>" : tokenizer.piece(id)]);
    };
    return { folder, description, ...members[0], theirs };
  }
  const greedy = (description, decoder) =>
    translatorOf(description, searcherOn(decoder, "cpu"), () => {}).candidates(sources, { beam: 1, maxLength: 60 });
  const textsOf = (found) => found.map(([{ text }]) => text);

  test("has the pieces of transformers", async () => {
    const { description, theirs } = await open();
    for (const side of ["source", "target"]) {
      const ids = theirs(side);
      const encoded = cases.map((pair) => [...description.vocabulary[side].encode(pair[side]).map((id) => ids[id]), 0]);
      expect(encoded).toEqual(cases.map((pair) => pair[`${side}Ids`]));
    }
  });

  test("has its logits", async () => {
    const { description, weights, decoder, theirs } = await open();
    const ids = theirs("target");
    const known = cases.filter(({ logits }) => logits);
    const examples = known.map((pair) => encodePair(description.vocabulary, pair));
    const ours = withBatch(examples, weights.placement, ({ source, target }) =>
      toFloats(decoder.model.logits(decoder.model.forward(source, target))),
    );
    for (const [token, row] of known.flatMap(({ logits }) => logits).entries()) {
      const inTheirOrder = row.map((_, id) => ours[token * ids.length + ids.indexOf(id)]);
      expectClose(inTheirOrder, row, 1e-4);
    }
  });

  test("has its greedy output, on libtorch and exported", async () => {
    const { folder, description, decoder } = await open();
    const found = await greedy(description, decoder);
    expect(textsOf(found)).toEqual(cases.map((pair) => pair.greedy));
    for (const precision of ["fp32", "int8"]) {
      const into = testFolder();
      writeExport(folder, into, { precision, history: { name, corpora: [], incomplete: true } });
      const exported = readExportedModel(into);
      const again = await greedy(exported.description, await OnnxDecoder.open(exported.graphs));
      // Rounding may tip the odd texts, about which the model is unsure.
      const count = precision === "fp32" ? cases.length : 12;
      expect(textsOf(again).slice(0, count)).toEqual(textsOf(found).slice(0, count));
      const scores = (all) => all.slice(0, count).map(([{ score }]) => score);
      expectClose(scores(again), scores(found), precision === "fp32" ? 1e-4 : 0.05);
    }
  });
});

test("settings as they were written in 2020 give the same model", async () => {
  const folder = copyOfMarian("swish");
  const newer = ["share_encoder_decoder_embeddings", "tie_word_embeddings", "decoder_vocab_size"];
  const config = {
    ...Object.fromEntries(Object.entries(readJson(folder, "config.json")).filter(([key]) => !newer.includes(key))),
    _num_labels: 3,
    add_bias_logits: false,
    add_final_layer_norm: false,
    normalize_before: false,
    normalize_embedding: false,
    static_position_embeddings: true,
  };
  writeFileSync(join(folder, "config.json"), JSON.stringify(config));
  writeFileSync(join(folder, "tokenizer_config.json"), '{"target_lang": "en", "source_lang": "hi"}');
  const filesOf = ({ folder }) =>
    ["model.json", "weights.safetensors"].map((name) => crc32(readFileSync(join(folder, name))));
  expect(filesOf(await imported(folder))).toEqual(filesOf(await imported(marianFolder("swish"))));
});

test("a model with several target languages must be told which", async () => {
  const { description } = await imported(marianFolder("relu"));
  const translator = translatorOf(description, undefined, () => {});
  await expect(translator.translate("घर")).rejects.toThrow(/several tags .*>>deu<</);
});

describe("a child's vocabulary", () => {
  async function grown(name, rows, parent?) {
    parent ??= (await imported(marianFolder(name))).description.vocabulary;
    const pairs = rows.map(([source, target]) => ({ source, target }));
    const { vocabulary } = await extendVocabulary(parent, [pairs], ["<bt>"]);
    const folder = testFolder();
    saveVocabulary(folder, vocabulary);
    return { parent, child: loadVocabulary(folder) };
  }

  test.each(["swish", "gelu"])("reads a new script by the word, and keeps the parent's pieces: %s", async (name) => {
    const { parent, child } = await grown(name, urduPairs(100));
    const ids = child.source.encode("<bt> کتاب پانی");
    expect(ids.map((id) => child.source.piece(id))).toEqual(["<bt>", "▁کتاب", "▁پانی"]);
    for (const pair of recorded[name].slice(0, 12)) expect(encodePair(child, pair)).toEqual(encodePair(parent, pair));
    expect(child.shared).toBe(name === "swish");
    if (child.shared) expect(child.target.learnt).toEqual(child.source.learnt);
  });

  test("gets longer pieces even if the parent has stray letters of its script", async () => {
    const letters = [...new Set(urduPairs(100).flatMap(([source]) => [...source]))].join(" ");
    const { child: parent } = await grown("swish", [[`${"किताब पानी ".repeat(50)}${letters}`, "one"]]);
    expect(parent.source.encode("کتاب")).toHaveLength(5);
    expect((await grown("swish", urduPairs(100), parent)).child.source.encode("کتاب")).toHaveLength(1);
  });

  test("has new pieces about as likely as the parent's", async () => {
    const parent = await imported(marianFolder("swish"));
    const { child: vocabulary } = await grown("swish", [["घर", "xyz"]]);
    const child = { folder: testFolder(), description: { ...parent.description, vocabulary } };
    transferWeights(parent, child);
    const biases = readSafetensors(join(child.folder, "weights.safetensors")).get("output.bias").values;
    const old = biases.subarray(FIRST_LEARNT_ID, parent.description.vocabulary.target.size);
    expect(biases.at(-1)).toBeCloseTo(old.reduce((sum, bias) => sum + bias) / old.length, 5);
  });

  test("loses nothing of a target, with dropout or without", async () => {
    const { child } = await grown("swish", [["घर १", "ŋə\u200c… one"]]);
    expect(Math.min(...child.target.encode("ŋə\u200c…"), ...child.source.encode("१"))).toBeGreaterThanOrEqual(
      FIRST_LEARNT_ID,
    );
    const word = fc.oneof(fc.constantFrom("water", "mango"), fc.string({ unit: "binary", minLength: 1 }));
    const words = fc.array(word.filter((text) => !/[ ▁]/.test(text)));
    const random = seededRandom(1);
    fc.assert(
      fc.property(words, fc.constantFrom(0, 0.5), (parts, rate) => {
        const ids = child.target.encodeWithDropout(parts.join(" "), rate, () => random(1000) / 1000);
        expect(ids).not.toContain(UNKNOWN_ID);
        expect(child.target.decode(ids)).toBe(parts.join(" "));
      }),
    );
    expect(child.target.encodeWithDropout("water", 0.5, () => 0)).toHaveLength(6);
  });
});

describe("files that do not fit", () => {
  const change = (file, changes) => (folder) =>
    writeFileSync(join(folder, file), JSON.stringify({ ...readJson(folder, file), ...changes }));
  const write = (file, text) => (folder) => writeFileSync(join(folder, file), text);
  const withTargetsTable = (folder) => {
    change("tokenizer_config.json", { separate_vocabs: false })(folder);
    renameSync(join(folder, "target_vocab.json"), join(folder, "vocab.json"));
  };
  const cut = (file) => (folder) => truncateSync(join(folder, file), 20_000);

  test.each([
    ["swish", change("config.json", { model_type: "t5" }), 'not a Marian model .* the type "t5"'],
    ["swish", (folder) => rmSync(join(folder, "config.json")), "it has no config.json"],
    ["swish", change("config.json", { activation_function: "mish" }), '"mish" for "activation_function"'],
    ["swish", change("config.json", { normalize_before: true }), 'true for "normalize_before"'],
    ["swish", change("config.json", { decoder_layers: 3 }), "decoder.layers.2.* is missing"],
    ["swish", change("vocab.json", { more: 5000 }), "no row for the vocabulary's id 5000"],
    ["swish", write("vocab.json", "{"), "vocab.json is damaged"],
    ["gelu", withTargetsTable, "vocab.json has no ids for .*% of the text that source.spm"],
    ["swish", write("source.spm", ""), "source.spm .* not a SentencePiece model"],
    ["swish", write("pytorch_model.bin", "version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"],
    ["swish", cut("pytorch_model.bin"), "pytorch_model.bin .* cut short"],
    ["gelu", cut("pytorch_model.bin"), "pytorch_model.bin.* cut short"],
    ["relu", cut("model.safetensors"), "model.safetensors .* cut short"],
  ])("are refused with the cause: %#", async (name, spoil, message) => {
    const folder = copyOfMarian(name);
    spoil(folder);
    await expect(imported(folder)).rejects.toMatchObject({
      name: "UserError",
      message: expect.stringMatching(message),
    });
  });

  test("a pickle can name no function but those that build tensors", () => {
    const rules = { globals: new Map(), persistent() {} };
    expect(() => readPickle(Buffer.from("cmath\nsqrt\nK\x04\x85R.", "latin1"), 0, rules)).toThrow("asks for math.sqrt");
  });
});

test.each([
  ["F16", [0x3c00, 0xc100, 0x0001], [1, -2.5, 2 ** -24]],
  ["BF16", [0x3f80, 0xc020, 0], [1, -2.5, 0]],
])("%s is widened exactly, wherever it lies in the file", async (dtype, bits, values) => {
  const header = JSON.stringify({ x: { dtype, shape: [3], data_offsets: [0, 6] } }).padEnd(101);
  const path = join(testFolder(), "weights");
  const parts = [BigUint64Array.of(101n).buffer, header, Uint16Array.from(bits).buffer];
  writeFileSync(path, Buffer.concat(parts.map((part) => Buffer.from(part))));
  expect([...(await readWeightFile({ name: "model.safetensors", path })).get("x").read()]).toEqual(values);
});

test.each([
  ["---\ntags:\n- translation\nlicense: apache-2.0\n---\n", "apache-2.0"],
  ['---\r\nlicense: "cc-by-4.0" # as before\r\n---\r\n', "cc-by-4.0"],
  ["---\nlicense:\n  - mit\n  - cc-by-4.0\ntags:\n- x\n---", "mit, cc-by-4.0"],
  ["---\nlicense_name: ours\nlicense: other\n---", "ours"],
  ["---\ntags: []\n---\nlicense: mit", undefined],
  ["# A model\n---\nlicense: mit\n---", undefined],
])("the licence of %j is %s", (card, licence) => {
  expect(licenceIn(card)).toBe(licence);
});
