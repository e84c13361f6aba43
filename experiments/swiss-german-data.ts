// The corpora of the Swiss German study. docs/studies.md gives the layout of the data folder.
import type { Corpus, Splits, Text } from "kunar";
import { exclude, filter, normalize, opus, read, sample, split } from "kunar";

export interface Corpora {
  general: Splits;
  swiss: Splits;
  /** Swiss text that has no French. */
  monolingual: Text;
  tests: { swiss: Corpus; news: Corpus };
}

const sizes = {
  small: { dev: 150, news: 300 },
  smoke: { dev: 20, news: 20, train: 1500, test: 60, monolingual: 100 },
};

export function corpora(scale: "small" | "smoke" | "paper", data: string): Corpora {
  const pairs = (name: string, target: string, ...paths: string[]) =>
    read(
      paths.map((path) => `${data}/${path}`),
      { name, source: "fr", target },
    );
  // The thesis undoes tokenising, and drops very short segments and runs of quotation marks.
  const prepare = <Data extends Corpus | Text>(text: Data) =>
    filter(normalize(text, { detokenize: true }), { minLength: 4, maxRepeat: 4 });

  function apart(general: Splits, swiss: Splits, text: Text, tests: Corpora["tests"]): Corpora {
    const heldOut = [general, swiss, tests.swiss, tests.news];
    const monolingual = exclude(prepare(text), heldOut);
    return { general: exclude(general, heldOut), swiss: exclude(swiss, heldOut), monolingual, tests };
  }

  if (scale === "paper") {
    const crawl = opus({ name: "general", source: "fr", target: "de", include: ["Europarl", "News-Commentary"] });
    const [general, swiss] = [crawl, pairs("swiss", "de-CH", "swiss-german/train")].map((corpus) =>
      split(prepare(corpus), { dev: 3000, test: 3000 }),
    );
    const text = read(`${data}/swiss-german/mono`, { name: "monolingual", language: "de-CH" });
    const tests = {
      swiss: pairs("swiss-test", "de-CH", "swiss-german/test"),
      news: pairs("news", "de", "swiss-german/news"),
    };
    return apart(general!, swiss!, text, tests);
  }

  const size: Partial<typeof sizes.smoke> = sizes[scale];
  const some = <Data extends Corpus | Text>(rows: Data, size?: number) => (size ? sample(rows, { size }) : rows);
  const splitOf = (name: string, target: string, sets: string[], tested?: number) => {
    const part = (part: string, from = sets.slice(0, 1)) =>
      pairs(part === "train" ? name : `${name}-${part}`, target, ...from.map((set) => `${set}/${part}`));
    const train = prepare(some(part("train", sets), size.train));
    return split(train, { dev: some(part("dev"), size.dev), test: some(part("test"), tested) });
  };
  const general = splitOf("general", "de", ["wmt-news-fr-de", "tatoeba-fr-de"], size.news);
  const swiss = splitOf("swiss", "de-CH", ["swiss-law-fr-de-CH"], size.test);
  const text = read(`${data}/swiss-law-fr-de-CH/mono.de-CH*`, { name: "monolingual", language: "de-CH" });
  return apart(general, swiss, some(text, size.monolingual), { swiss: swiss.test, news: general.test });
}
