// The corpora of the Tetun study. docs/studies.md gives the layout of the data folder.
import type { Corpus, Documents, Splits } from "kunar";
import { alternate, asDocuments, documents, exclude, filter, normalize, opus, read, sample, split } from "kunar";

export type Scale = "small" | "smoke" | "paper";

export interface Corpora {
  /** The verses that are given as pairs. */
  bible: Splits;
  unaligned: Documents;
  everyday: Corpus;
  portuguese: Splits;
  /** What the curve of score against training size is drawn on, and its sizes. */
  curve: { data: Splits; sizes: number[] };
}

export const prepare = (corpus: Corpus) => filter(normalize(corpus));

export function corpora(scale: Scale, data: string): Corpora {
  const pairs = (name: string, source: string, ...paths: string[]) =>
    read(
      paths.map((path) => `${data}/${path}`),
      { name, source, target: "en" },
    );
  const parentOf = (corpus: Corpus, heldOut: (Splits | Corpus)[], dev: number) =>
    split(exclude(prepare(corpus), heldOut), { dev });

  if (scale === "paper") {
    const everyday = pairs("everyday", "tet", "tetun/everyday");
    const bible = split(exclude(prepare(pairs("bible", "tet", "tetun/bible")), [everyday]), { dev: 300, test: 1000 });
    const europarl = (name: string, source: string) => opus({ name, source, target: "en", include: ["Europarl"] });
    return {
      bible,
      everyday,
      unaligned: documents(`${data}/tetun/documents`, { name: "documents", source: "tet", target: "en" }),
      portuguese: parentOf(europarl("portuguese", "pt"), [bible, everyday], 1000),
      curve: {
        data: split(prepare(europarl("french", "fr")), { dev: 1000, test: 1000 }),
        sizes: [10_000, 50_000, 100_000, 200_000],
      },
    };
  }

  const isSmoke = scale === "smoke";
  const some = (corpus: Corpus, size: number) => (isSmoke ? sample(corpus, { size }) : corpus);
  const verses = (part: string) => pairs(part === "train" ? "bible" : `bible-${part}`, "tet", `bible-tet-en/${part}`);
  const dev = sample(verses("dev"), { size: isSmoke ? 20 : 200 });
  const whole = split(prepare(verses("train")), { dev, test: some(verses("test"), 30) });
  const everyday = some(pairs("storybooks", "tet", "storybooks-tet-en/all"), 30);
  const [given, rest] = alternate(whole.train);
  const parent = pairs("portuguese", "pt", "bible-pt-en/train", "tatoeba-pt-en/train");
  return {
    bible: { ...whole, train: given },
    everyday,
    unaligned: asDocuments(rest),
    portuguese: parentOf(some(parent, 2000), [whole, verses("dev"), everyday], isSmoke ? 20 : 100),
    curve: { data: whole, sizes: isSmoke ? [200, 400] : [400, 1600, 6400] },
  };
}
