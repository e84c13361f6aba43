// What a child takes from its parent. Each piece that both have keeps its rows, and the others get new ones.
import * as aten from "../../tensor/aten.ts";
import { uploadIndices } from "../../tensor/host.ts";
import { scope } from "../../tensor/scope.ts";
import { NamedTensors } from "../../tensor/weights.ts";
import { FIRST_LEARNT_ID } from "../../text/subwords/pieces.ts";
import type { Tokenizer } from "../../text/subwords/tokenizer.ts";
import { headWeights, outputLayerOf, tablesOf } from "../network.ts";
import { weightSpecs } from "../networks.ts";
import { loadWeights, type ModelDescription, shapeOfModel } from "../saved-model.ts";
import { Adam } from "./adam.ts";
import { drawInitialWeights } from "./initial-weights.ts";
import { loadOptimizer, saveOptimizer, saveWeights } from "./snapshot.ts";

interface Stored {
  folder: string;
  description: ModelDescription;
}

const specsOf = ({ description }: Stored) => weightSpecs(shapeOfModel(description));

export function transferWeights(parent: Stored, child: Stored): void {
  const [from, to] = [new NamedTensors(specsOf(parent), "cpu"), new NamedTensors(specsOf(child), "cpu")];
  try {
    loadWeights(parent.folder, from);
    drawInitialWeights(to, 1);
    copierFor(parent.description, child.description)(from, to, parent.description.published !== undefined);
    saveWeights(child.folder, to);
  } finally {
    from.free();
    to.free();
  }
}

export function transferOptimizer(parent: Stored, child: Stored): void {
  const [from, to] = [new Adam(specsOf(parent), "cpu"), new Adam(specsOf(child), "cpu")];
  try {
    loadOptimizer(parent.folder, from);
    to.steps = from.steps;
    const copy = copierFor(parent.description, child.description);
    for (const moment of ["first.", "second."] as const) copy(from.moments[moment], to.moments[moment]);
    saveOptimizer(child.folder, to);
  } finally {
    from.free();
    to.free();
  }
}

/** The ids of the pieces that both have. */
export function commonPieces(parent: Tokenizer, child: Tokenizer): Record<"inParent" | "inChild", Int32Array> {
  // A learnt piece may be spelt like a reserved one.
  const ids = new Map(parent.learnt.map((piece, index) => [piece, FIRST_LEARNT_ID + index]));
  const idInParent = (id: number) => (id < FIRST_LEARNT_ID ? id : ids.get(child.piece(id)));
  const inChild = Int32Array.from({ length: child.size }, (_, id) => id).filter((id) => idInParent(id) !== undefined);
  return { inChild, inParent: inChild.map((id) => idInParent(id)!) };
}

/**
 * Copies whole weights, and of those with a row for each piece, the rows of the pieces that the child has too. An output
 * layer of another kind or size starts afresh. With `centre`, the other rows move to the mean of the learnt ones: a
 * published model's scores may lie far from zero, and new pieces at zero would then drown out the old.
 */
function copierFor(parent: ModelDescription, child: ModelDescription) {
  const [theirs, ours] = [parent, child].map((description) => {
    const shape = shapeOfModel(description);
    const { source, target, output } = tablesOf(shape);
    return [source, target, output, outputLayerOf(shape).bias];
  }) as [string[], string[]];
  const [source, target] = (["source", "target"] as const).map((side) =>
    commonPieces(parent.vocabulary[side], child.vocabulary[side]),
  );
  const keepsOutput = parent.architecture.outputDimensions === child.architecture.outputDimensions;
  const notWhole = keepsOutput ? ours : [...ours, ...headWeights(child.architecture).map(([name]) => name)];
  return (from: NamedTensors, to: NamedTensors, centre = false) =>
    scope(() => {
      for (const { name } of to.specs) if (!notWhole.includes(name)) aten.copy_(to.get(name), from.get(name));
      for (const [table, name] of (keepsOutput ? ours : ours.slice(0, 2)).entries()) {
        const { inParent, inChild } = (table === 0 ? source : target)!;
        const rows = aten.indexSelect(from.get(theirs[table]!), 0, uploadIndices(inParent, "cpu"));
        const learnt = inParent.length - FIRST_LEARNT_ID;
        if (centre)
          aten.add_(to.get(name), aten.sumAlong(aten.narrow(rows, 0, FIRST_LEARNT_ID, learnt), [0]), 1 / learnt);
        aten.indexCopy_(to.get(name), 0, uploadIndices(inChild, "cpu"), rows);
      }
    });
}
