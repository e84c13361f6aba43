// The corpora of the Tetun study. docs/studies.md gives the layout of the data folder.
import type { Corpus, Documents, Splits } from "kunar";
import { alternate, asDocuments, documents, exclude, filter, normalize, opus, read, sample, split } from "kunar";

interface Corpora {
  /** The verses that are given as pairs. */
  bible: Splits;
  unaligned: Documents;
  everyday: Corpus;
  portuguese: Splits;
  /** What the curve of score against training size is drawn on, and its sizes. */
  curve: { data: Splits; sizes: number[] };
}

export const prepare = (corpus: Corpus) => filter(normalize(corpus));

const readPairs = (name: string, source: string, paths: string | string[]) =>
  read(paths, { name, source, target: "en" });

function ofPaper(folder: string): Corpora {
  const europarl = (name: string, source: string) =>
    prepare(opus({ name, source, target: "en", include: ["Europarl"] }));
  const everyday = readPairs("everyday", "tet", `${folder}/everyday`);
  const verses = prepare(readPairs("bible", "tet", `${folder}/bible`));
  const bible = split(exclude(verses, [everyday]), { dev: 300, test: 1000 });
  return {
    bible,
    everyday,
    unaligned: documents(`${folder}/documents`, { name: "documents", source: "tet", target: "en" }),
    portuguese: split(exclude(europarl("portuguese", "pt"), [bible, everyday]), { dev: 1000 }),
    curve: {
      data: split(europarl("french", "fr"), { dev: 1000, test: 1000 }),
      sizes: [10_000, 50_000, 100_000, 200_000],
    },
  };
}

/** Half of the verses, as running text, stand in for the documents, and storybooks for the everyday sentences. */
function standIns(data: string, isSmoke: boolean): Corpora {
  const some = (corpus: Corpus, size: number) => (isSmoke ? sample(corpus, { size }) : corpus);
  const verses = (part: string, name = `bible-${part}`) => readPairs(name, "tet", `${data}/bible-tet-en/${part}`);
  const dev = sample(verses("dev"), { size: isSmoke ? 20 : 200 });
  const whole = split(prepare(verses("train", "bible")), { dev, test: some(verses("test"), 30) });
  const everyday = some(readPairs("storybooks", "tet", `${data}/storybooks-tet-en/all`), 30);
  const [given, rest] = alternate(whole.train);
  const parent = readPairs("portuguese", "pt", [`${data}/bible-pt-en/train`, `${data}/tatoeba-pt-en/train`]);
  return {
    bible: { ...whole, train: given },
    everyday,
    unaligned: asDocuments(rest),
    portuguese: split(exclude(prepare(some(parent, 2000)), [whole, verses("dev"), everyday]), {
      dev: isSmoke ? 20 : 100,
    }),
    curve: { data: whole, sizes: isSmoke ? [200, 400] : [400, 1600, 6400] },
  };
}

export const corpora = (scale: "small" | "smoke" | "paper", data: string) =>
  scale === "paper" ? ofPaper(`${data}/tetun`) : standIns(data, scale === "smoke");
