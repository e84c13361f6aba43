// The corpora of the Swiss German study. docs/studies.md gives the layout of the data folder.
import type { Corpus, Splits, Text } from "kunar";
import { exclude, filter, normalize, opus, read, sample, split } from "kunar";

interface Corpora {
  general: Splits;
  swiss: Splits;
  /** Swiss text that has no French. */
  monolingual: Text;
  tests: { swiss: Corpus; news: Corpus };
}

/** The thesis undoes tokenising, and drops very short segments and runs of quotation marks. */
const prepare = <Data extends Corpus | Text>(text: Data) =>
  filter(normalize(text, { detokenize: true }), { minLength: 4, maxRepeat: 4 });

const readPairs = (name: string, target: string, paths: string | string[]) =>
  read(paths, { name, source: "fr", target });

function ofPaper(folder: string): Corpora {
  const crawl = opus({ name: "general", source: "fr", target: "de", include: ["Europarl", "News-Commentary"] });
  const swiss = readPairs("swiss", "de-CH", `${folder}/train`);
  const heldOut = { dev: 3000, test: 3000 };
  return {
    general: split(prepare(crawl), heldOut),
    swiss: split(prepare(swiss), heldOut),
    monolingual: read(`${folder}/mono`, { name: "monolingual", language: "de-CH" }),
    tests: {
      swiss: readPairs("swiss-test", "de-CH", `${folder}/test`),
      news: readPairs("news", "de", `${folder}/news`),
    },
  };
}

/** The most rows of each part. A part that is not named is taken whole. */
const sizes: Record<"small" | "smoke", Record<string, number>> = {
  small: { dev: 150, news: 300 },
  smoke: { dev: 20, news: 20, train: 1500, test: 60, monolingual: 100 },
};

/** News and Tatoeba stand in for the general pairs, and federal law for all the Swiss text. */
function standIns(data: string, most: Record<string, number>): Corpora {
  const some = <Data extends Corpus | Text>(rows: Data, size?: number) => (size ? sample(rows, { size }) : rows);

  /** Dev and test are those of the first set. */
  function splitOf(name: string, target: string, sets: string[], testRows?: number) {
    const paths = sets.map((set) => `${data}/${set}/train`);
    const heldOut = (part: string) => readPairs(`${name}-${part}`, target, `${data}/${sets[0]}/${part}`);
    const train = prepare(some(readPairs(name, target, paths), most.train));
    return split(train, { dev: some(heldOut("dev"), most.dev), test: some(heldOut("test"), testRows) });
  }

  const general = splitOf("general", "de", ["wmt-news-fr-de", "tatoeba-fr-de"], most.news);
  const swiss = splitOf("swiss", "de-CH", ["swiss-law-fr-de-CH"], most.test);
  const text = read(`${data}/swiss-law-fr-de-CH/mono.de-CH*`, { name: "monolingual", language: "de-CH" });
  return {
    general,
    swiss,
    monolingual: some(text, most.monolingual),
    tests: { swiss: swiss.test, news: general.test },
  };
}

/** No corpus keeps a sentence that any of them holds out. */
export function corpora(scale: "small" | "smoke" | "paper", data: string): Corpora {
  const { general, swiss, monolingual, tests } =
    scale === "paper" ? ofPaper(`${data}/swiss-german`) : standIns(data, sizes[scale]);
  const heldOut = [general, swiss, tests.swiss, tests.news];
  return {
    monolingual: exclude(prepare(monolingual), heldOut),
    general: exclude(general, heldOut),
    swiss: exclude(swiss, heldOut),
    tests,
  };
}
