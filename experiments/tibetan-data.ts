// The text and the dictionary of the Tibetan-Chinese study. docs/studies.md gives the layout of the data folder.
import type { Corpus, Text } from "kunar";
import {
  dictionary,
  exclude,
  filter,
  induceDictionary,
  mergeDictionaries,
  normalize,
  read,
  reverse,
  sample,
  segmenter,
  singleSenses,
  split,
} from "kunar";

export type Scale = "small" | "smoke" | "paper";

const languages = { source: "bo", target: "zh" };

const sizes: Record<Scale, { all?: number; pairs?: number; dev?: number; test?: number; text?: number }> = {
  paper: {},
  small: { pairs: 12_000, dev: 300 },
  smoke: { all: 3000, pairs: 1000, dev: 20, test: 50, text: 1000 },
};

export function corpora(scale: Scale, data: string) {
  const size = sizes[scale];
  const folder = `${data}/${scale === "paper" ? "tibetan" : "mitra-bo-zh"}`;
  const some = <Data extends Corpus | Text>(rows: Data, size?: number) => (size ? sample(rows, { size }) : rows);
  const prepare = <Data extends Corpus | Text>(rows: Data) =>
    filter(normalize(rows, { tibetan: true }), { maxRatio: 4 });
  const part = (name: string) => read(`${folder}/${name}`, { name: name === "train" ? "pairs" : name, ...languages });

  const all = split(prepare(some(part("train"), size.all)), { dev: part("dev"), test: part("test") });
  const few = {
    ...all,
    train: some(all.train, size.pairs),
    dev: some(all.dev, size.dev),
    test: some(all.test, size.test),
  };

  // Below scale `paper`, the sides of all the pairs serve as monolingual text too.
  const textIn = (language: string) => {
    const files = (scale === "paper" ? ["mono"] : ["mono", "train"]).map((name) => `${folder}/${name}.${language}*`);
    return exclude(prepare(some(read(files, { language }), size.text)), [all]);
  };
  const texts = { bo: textIn("bo"), zh: textIn("zh") };

  const published =
    scale === "paper"
      ? mergeDictionaries([
          singleSenses(dictionary(`${folder}/dictionaries/bo-zh*`, languages)),
          reverse(singleSenses(dictionary(`${folder}/dictionaries/zh-bo*`, { source: "zh", target: "bo" }))),
        ])
      : dictionary(`${data}/dictionaries/nti.bo-zh*`, { ...languages, name: "nti", sourceColumn: 1, targetColumn: 2 });
  const words = segmenter([texts.bo, texts.zh], { dictionary: published });
  const how = scale === "paper" ? ({ choose: "random" } as const) : { minCount: 3 };
  const induced = induceDictionary(all, { name: "induced", threshold: 0.3, segmenter: words, ...how });
  return { few, texts, words, dictionary: mergeDictionaries([published, induced], { name: "merged" }) };
}
