// The corpora of the Gawarbati study. Its own recordings are not public, so other languages can stand in for them.
import type { Corpus, Splits } from "kunar";
import { exclude, filter, normalize, opus, read, sample, split, transliterate } from "kunar";

type Scheme = "standard" | "shared" | "none";

interface Choices {
  scale: "small" | "smoke" | "paper";
  /** docs/experiments.md gives this folder's layout. */
  data: string;
  child: "auto" | "gwt" | "ur" | "ks";
  /** Whether the parent may learn from MASSIVE, whose English side the Urdu child shares. */
  massive: boolean;
  scheme: "auto" | Scheme;
}

const CHILD_PAIRS = 2944;
const lowercase = "target";

const standIns = {
  ur: { name: "urdu", sets: ["massive", "tatoeba-ur-en"] },
  ks: { name: "kashmiri", sets: ["nllb-seed-ks-en"] },
};

const languageOf = ({ child, scale }: Choices) => (child !== "auto" ? child : scale === "paper" ? "gwt" : "ur");

const romanise = (corpus: Corpus, scheme: Scheme) => (scheme === "none" ? corpus : transliterate(corpus, { scheme }));

function readSets(data: string, sets: string[], part: string, name: string, source: string): Corpus {
  return read(
    sets.map((set) => `${data}/${set}/${part}`),
    { name, source, target: "en" },
  );
}

function childData(choices: Choices, scheme: Scheme): Splits {
  const prepare = (corpus: Corpus) =>
    romanise(filter(normalize(corpus, { arabicVariants: "source", lengthenedVowels: "source", lowercase })), scheme);

  const { scale, data } = choices;
  const language = languageOf(choices);
  if (language === "gwt") {
    const recordings = read(`${data}/gawarbati/*.eaf`, { name: "gawarbati", source: "gwt", target: "en" });
    return split(prepare(recordings), { dev: 1000, test: 1000 });
  }
  const { name, sets } = standIns[language];
  const part = (part: string, partName = `${name}-${part}`) => readSets(data, sets, part, partName, language);
  const heldOut = (name: string) => (scale === "smoke" ? sample(part(name), { size: 50 }) : part(name));
  const splits = split(prepare(part("train", name)), { dev: heldOut("dev"), test: heldOut("test") });
  return sample(splits, { size: CHILD_PAIRS });
}

function parentData({ scale, data, massive }: Choices, scheme: Scheme, child: Splits): Splits {
  const prepare = (corpus: Corpus) => romanise(filter(normalize(corpus, { indic: "source", lowercase })), scheme);

  if (scale === "paper") {
    const crawl = exclude(prepare(opus({ name: "hindi", source: "hi", target: "en" })), [child]);
    return split(crawl, { dev: 4000, test: 8000, from: ["WMT-News", "TED2020", "tico-19", "NeuLab-TedTalks"] });
  }
  const mix = readSets(data, ["mix-hi-en"], "train", "hindi", "hi");
  const test = readSets(data, ["massive", "tatoeba-hi-en"], "test", "hindi-test", "hi");
  const barred = massive ? [child] : [child, readSets(data, ["massive"], "train", "massive", "hi")];
  const unseen = exclude(prepare(scale === "smoke" ? sample(mix, { size: 3000 }) : mix), barred);
  // `compare` sets aside the test rows that the parents have seen.
  return {
    ...split(unseen, { dev: scale === "smoke" ? 50 : 300 }),
    test: scale === "smoke" ? sample(test, { size: 50 }) : test,
  };
}

/** Both languages in one spelling: `usualScheme`, unless another is chosen. */
export function corpora(choices: Choices, usualScheme: Scheme): Record<"child" | "hindi", Splits> {
  const scheme = choices.scheme === "auto" ? usualScheme : choices.scheme;
  const child = childData(choices, scheme);
  return { child, hindi: parentData(choices, scheme, child) };
}

/** What a reader of the scores must know about a stand-in. */
export function caveat(choices: Choices): string | undefined {
  const language = languageOf(choices);
  if (language === "gwt") return undefined;
  const standIn = `${language === "ur" ? "Urdu" : "Kashmiri"} stands in for Gawarbati.`;
  if (language !== "ur" || !choices.massive || choices.scale === "paper") return standIn;
  return `${standIn} The parent shares most of MASSIVE's English training lines with the child, which flatters transfer.`;
}
