import { addStep, labelOf } from "../builder.ts";
import { type Corpus, type Dictionary, expectHandle, type Splits } from "../handles.ts";
import { checkIsUntagged } from "../tags.ts";
import { reverseDictionary } from "./dictionaries.ts";
import type { Languages } from "./sources.ts";

/** Those of the result. */
export type ReverseOptions = Languages;

/** Swaps source and target. Each language keeps its text steps, and each part of a split stays that part. */
export function reverse<Data extends Corpus | Splits | Dictionary>(data: Data): Data {
  const handle = expectHandle("reverse", data, "corpus", "splits", "dictionary");
  if (handle.type === "dictionary") return reverseDictionary(handle) as Data;
  if (handle.type === "corpus") return reverseCorpus(handle) as Data;
  const { train, dev, test } = handle;
  return { ...data, train: reverseCorpus(train), dev: reverseCorpus(dev), test: reverseCorpus(test) };
}

function reverseCorpus(corpus: Corpus): Corpus {
  const { name, ref, source, target } = corpus;
  checkIsUntagged(labelOf("reverse", name), corpus);
  return {
    ...corpus,
    ref: addStep("reverse", name, { source: target.language, target: source.language }, { corpus: [ref] })("corpus"),
    source: target,
    target: source,
  };
}
