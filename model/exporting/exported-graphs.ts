// What the graphs' recorder and their decoder agree on. It imports little, since every translating process loads it.
import type { ModelShape } from "../network.ts";

/** Plain data, from which any process can open a decoder. */
export interface ExportedGraphs {
  shape: ModelShape;
  encode: string;
  step: string;
  shortlist?: Shortlist;
}

/** The graphs' names for the keys and values of each layer in turn. */
export function cacheNames(role: "source" | "target" | "added", layers: number): string[] {
  return Array.from({ length: layers }, (_, layer) => [`${role}.${layer}.keys`, `${role}.${layer}.values`]).flat();
}

/** The graphs' names for what a recurrent decoder carries. */
export const carriedNames = (count: number) => Array.from({ length: count }, (_, part) => `carried.${part}`);

/** The few target pieces that source pieces make likely. With a shortlist, only those are scored. */
export interface Shortlist {
  /** Pieces that any translation may hold. */
  always: number[];
  /** By source piece. */
  linked: number[][];
}

/** In ascending order. */
export function piecesFor({ always, linked }: Shortlist, sourcePieces: Iterable<number>): Int32Array {
  const pieces = new Set(always);
  for (const source of new Set(sourcePieces)) for (const target of linked[source]!) pieces.add(target);
  return Int32Array.from(pieces).sort();
}
