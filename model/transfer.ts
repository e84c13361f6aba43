// What a child takes from its parent. New letters get new pieces and rows, and the parent's rows stay as they are.
import * as aten from "../tensor/aten.ts";
import { scope } from "../tensor/scope.ts";
import { NamedTensors } from "../tensor/weights.ts";
import { type Coverage, CoverageMeter } from "../text/subwords/coverage.ts";
import type { Vocabulary } from "../text/subwords/vocabulary.ts";
import { Adam } from "./adam.ts";
import type { TextPair } from "./batch.ts";
import { drawInitialWeights } from "./initial-weights.ts";
import { loadWeights } from "./saved-model.ts";
import { loadOptimizer, saveOptimizer, saveWeights } from "./snapshot.ts";
import { type ModelShape, weightSpecs } from "./transformer.ts";

export type SideCoverage = Record<"source" | "target", Coverage>;

export async function measureCoverage(parent: Vocabulary, text: AsyncIterable<TextPair[]>): Promise<SideCoverage> {
  const [source, target] = [new CoverageMeter(parent.source), new CoverageMeter(parent.target)];
  for await (const pairs of text) {
    for (const pair of pairs) {
      source.add(pair.source);
      target.add(pair.target);
    }
  }
  return { source: source.result(), target: target.result() };
}

export function extendVocabulary(parent: Vocabulary, coverage: SideCoverage): Vocabulary {
  const lettersOf = ({ newLetters }: Coverage) => newLetters.map(({ letter }) => letter);
  const missing = { source: lettersOf(coverage.source), target: lettersOf(coverage.target) };
  if (!parent.shared) {
    return {
      source: parent.source.extend(missing.source),
      target: parent.target.extend(missing.target),
      shared: false,
    };
  }
  const tokenizer = parent.source.extend([...missing.source, ...missing.target]);
  return { source: tokenizer, target: tokenizer, shared: true };
}

interface Stored {
  folder: string;
  shape: ModelShape;
}

export function transferWeights(parent: Stored, child: Stored): void {
  const [from, to] = [parent, child].map(
    ({ shape }) => new NamedTensors(weightSpecs(shape), "cpu"),
  ) as Both<NamedTensors>;
  try {
    loadWeights(parent.folder, from);
    drawInitialWeights(to, 1);
    copyLeadingRows(from, to);
    saveWeights(child.folder, to);
  } finally {
    from.free();
    to.free();
  }
}

export function transferOptimizer(parent: Stored, child: Stored): void {
  const [from, to] = [parent, child].map(({ shape }) => new Adam(weightSpecs(shape), "cpu")) as Both<Adam>;
  try {
    loadOptimizer(parent.folder, from);
    to.steps = from.steps;
    for (const moment of ["first.", "second."] as const) copyLeadingRows(from.moments[moment], to.moments[moment]);
    saveOptimizer(child.folder, to);
  } finally {
    from.free();
    to.free();
  }
}

type Both<Item> = [Item, Item];

function copyLeadingRows(from: NamedTensors, to: NamedTensors): void {
  scope(() => {
    for (const { name, shape } of from.specs) aten.copy_(aten.narrow(to.get(name), 0, 0, shape[0]!), from.get(name));
  });
}
