// A second experiment, with the steps for documents, dictionaries, tags and vectors. These need pairs that really
// translate each other, so each English word has a made-up Chinese one.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sampleText, writeLines } from "./sample-text.ts";

const experiment = (pairs: number, few: number) => `
  import * as k from "kunar";
  const languages = { source: "en", target: "zh" };
  export default k.experiment("words", () => {
    const data = k.split(k.read("words/pairs.*", { name: "pairs", ...languages }), { dev: 20, test: ${few} });
    const text = k.read("words/text.zh", { name: "text", language: "zh" });
    const listed = k.dictionary("words/entries.tsv", { name: "listed", ...languages });
    const terms = k.dictionary("words/terms.tsv", { name: "terms", source: "zh-TW", target: "zh" });

    const [first, second] = k.alternate(data.train, { share: 0.75, rows: 5 });
    k.asDocuments(second);
    k.align(k.documents("words/story.*", { name: "story", ...languages }));
    k.overlap(second, [first]);
    k.sharingWords(first, second);

    const [forward, backward] = [k.wordForWord(second), k.wordForWord(k.reverse(second))];
    k.backTranslate(backward, text, { tag: "<BT>", roundTrip: { through: forward } });

    const segmenter = k.segmenter([data, text], { dictionary: listed });
    const entries = k.mergeDictionaries([k.singleSenses(listed), k.induceDictionary(data, { segmenter })]);
    k.pivot(k.reverse(entries), forward);
    k.asPairs(entries);
    k.coverage(entries, data, { segmenter });
    const kept = k.withhold(data, k.chooseTerms(listed, data.test, { size: 2, seenIn: data }));
    k.terminology({ forward }, data.test, listed, { seenIn: kept });

    const vectors = k.wordVectors(data, { name: "learnt", side: "source", dimensions: 32, epochs: 1, minCount: 1 });
    k.mapVectors(k.readVectors("words/given.vec"), { onto: vectors });

    const joint = k.subwords([data, text], { size: 1000, segmenter, tags: ["<zh>"] });
    const training = { batchTokens: 512, stopOn: "perplexity", validateEvery: 1e6, maxSteps: ${Math.ceil(pairs / 2000)} };
    const from = k.pretrain("denoiser", text, { ...k.presets.tiny, ...training, vocabulary: joint, dictionary: listed, dev: 20 });
    const model = k.train("tagged", k.tag(data, "<zh>"), { ...training, from, vocabulary: k.targetOnly(joint, data) });
    return k.contrast({ model, rules: k.replaceTerms(forward, terms) }, data.test, terms, { beam: 1 });
  });`;

const HAN = { first: 0x4e00, count: 300 };
const chineseWord = (number: number) =>
  String.fromCodePoint(HAN.first + (number % HAN.count), HAN.first + (Math.floor(number / HAN.count) % HAN.count));

/** Its corpus has a tenth as many pairs as the first experiment's. */
export function writeWordsProject(folder: string, pairs: number): void {
  const [rows, sentences] = [pairs / 10, pairs / 20];
  const english = sampleText("en", rows + 2 * sentences);
  const lexicon = new Map<string, string>();
  const translate = (word: string) => lexicon.get(word) ?? lexicon.set(word, chineseWord(lexicon.size)).get(word)!;
  const chinese = english.map(
    (line) =>
      `${line
        .toLowerCase()
        .match(/\p{L}+/gu)!
        .map(translate)
        .join("")}。`,
  );
  const entries = [...lexicon];

  mkdirSync(join(folder, "words"));
  const write = (name: string, lines: string[]) => writeLines(join(folder, "words", name), lines);
  for (const [code, lines] of Object.entries({ en: english, zh: chinese })) {
    write(`pairs.${code}`, lines.slice(0, rows));
    write(`story.${code}`, [lines.slice(rows, rows + sentences).join(" ")]);
  }
  write("text.zh", chinese.slice(-sentences));
  write(
    "entries.tsv",
    entries.map((entry) => entry.join("\t")),
  );
  write(
    "terms.tsv",
    entries.map(([, word]) => `${word}\t${word}子`),
  );
  const vectorOf = (row: number) => Array.from({ length: 32 }, (_, place) => Math.sin(row * place + 1).toFixed(3));
  write(
    "given.vec",
    entries.map(([word], row) => [word, ...vectorOf(row)].join(" ")),
  );
  writeFileSync(join(folder, "words.ts"), experiment(pairs, Math.ceil(pairs / 400)));
}
