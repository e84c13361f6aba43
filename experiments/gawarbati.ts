// Gillholm's study of Gawarbati: does a Hindi parent help a model that has 2,944 pairs to learn from?
// The Gawarbati corpus is not public, so below scale `paper` Urdu stands in. docs/experiments.md gives DIR's layout.
import type { Corpus, Splits, TrainSettings } from "kunar";
import {
  compare,
  exclude,
  experiment,
  filter,
  normalize,
  presets,
  read,
  sample,
  split,
  subwords,
  train,
  transliterate,
} from "kunar";

interface Scale {
  pieces: { shared: number; alone: number };
  parent: TrainSettings;
  child: TrainSettings;
  alone: TrainSettings;
}

const published = { ...presets.base, seed: 3435 };
// Chosen on the dev set, for the child with a parent and for the child alone.
const scarce = {
  batchTokens: 1024,
  dropout: 0.3,
  activationDropout: 0.3,
  attentionDropout: 0.1,
  labelSmoothing: 0.5,
  validateEvery: 500,
};
const smoke = { ...presets.tiny, maxSteps: 200, validateEvery: 200 };

const scales: Record<"small" | "smoke" | "paper", Scale> = {
  small: {
    pieces: { shared: 8000, alone: 2500 },
    parent: { ...presets.small, maxLength: 40, maxSteps: 7500, validateEvery: 1500 },
    child: { ...scarce, learningRate: 0.001, warmup: 100, maxSteps: 3000 },
    alone: { ...presets.small, ...scarce, feedForward: 512, dropout: 0.4, maxSteps: 4000 },
  },
  smoke: { pieces: { shared: 1000, alone: 600 }, parent: smoke, child: smoke, alone: smoke },
  paper: {
    pieces: { shared: 32_768, alone: 32_768 },
    parent: published,
    child: { ...published, inherit: true },
    alone: published,
  },
};

const lowercase = "target";
const prepareHindi = (corpus: Corpus) => transliterate(filter(normalize(corpus, { indic: "source", lowercase })));
const prepareChild = (corpus: Corpus) =>
  transliterate(filter(normalize(corpus, { arabicVariants: "source", lengthenedVowels: "source", lowercase })));

function gawarbati(data: string): Splits {
  const recordings = read(`${data}/gawarbati/*`, { name: "gawarbati", source: "gwt", target: "en" });
  return split(prepareChild(recordings), { dev: 1000, test: 1000 });
}

function urdu(data: string): Splits {
  const part = (part: string, name = `urdu-${part}`) =>
    read([`${data}/massive/${part}`, `${data}/tatoeba-ur-en/${part}`], { name, source: "ur", target: "en" });
  return sample(split(prepareChild(part("train", "urdu")), { dev: part("dev"), test: part("test") }), { size: 2944 });
}

export default experiment("gawarbati", { scale: ["small", "smoke", "paper"], data: "data" }, ({ scale, data }) => {
  const { pieces, ...settings } = scales[scale];
  const child = scale === "paper" ? gawarbati(data) : urdu(data);

  const files = scale === "paper" ? `${data}/hindi/*` : `${data}/mix-hi-en/train`;
  const crawl = read(files, { name: "hindi", source: "hi", target: "en" });
  const unseen = exclude(prepareHindi(scale === "smoke" ? sample(crawl, { size: 5000 }) : crawl), [child]);
  const hindi = split(unseen, scale === "paper" ? { dev: 4000, test: 8000 } : { dev: 300 });

  const shared = subwords([hindi, child], { size: pieces.shared, balance: true });
  const parent = train("parent", hindi, { ...settings.parent, vocabulary: shared });
  const transfer = train("transfer-standard", child, { ...settings.child, from: parent });

  const separate = subwords(child, { size: pieces.alone, shared: false });
  const standard = train("standard", child, { ...settings.alone, vocabulary: separate });

  const note =
    scale === "paper"
      ? undefined
      : "Urdu stands in for Gawarbati. The parent shares most of MASSIVE's English training lines with the child, " +
        "which flatters transfer.";
  return compare({ standard, "transfer-standard": transfer }, child.test, { lowercase: true, note });
});
