import { addStep, labelOf } from "../builder.ts";
import { type Corpus, type Dictionary, expectHandle, type Splits } from "../handles.ts";
import { mapParts } from "../parts.ts";
import { checkIsUntagged } from "../tags.ts";
import { reverseDictionary } from "./dictionaries.ts";
import type { Languages } from "./sources.ts";

/** Those of the result. */
export type ReverseOptions = Languages;

/** Swaps source and target. Each language keeps its text steps, and each part of a split stays that part. */
export function reverse<Data extends Corpus | Splits | Dictionary>(data: Data): Data {
  const handle = expectHandle("reverse", data, "corpus", "splits", "dictionary");
  if (handle.type === "dictionary") return reverseDictionary(handle) as Data;
  return (handle.type === "corpus" ? reverseCorpus(handle) : mapParts(handle, reverseCorpus)) as Data;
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
