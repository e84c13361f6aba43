// A lexical shortlist: the few target pieces that a batch's source pieces make likely. Only those are scored.
import { readFileSync } from "node:fs";
import { END_ID } from "../text/subwords/pieces.ts";
import { explainDamage } from "./description-file.ts";

export interface Shortlist {
  /** Pieces that any translation may hold. */
  always: number[];
  /** By source piece. */
  linked: number[][];
}

export function readShortlist(path: string, sizes: { sourceSize: number; targetSize: number }): Shortlist {
  return explainDamage(path, () => {
    const { always, linked } = JSON.parse(readFileSync(path, "utf8")) as Shortlist;
    const isPiece = (id: number) => Number.isInteger(id) && id >= END_ID && id < sizes.targetSize;
    const fits = linked.length === sizes.sourceSize && [always, ...linked].every((ids) => ids.every(isPiece));
    if (!fits || !always.includes(END_ID)) throw new Error("its pieces are not the vocabulary's");
    return { always, linked };
  });
}

/** In ascending order. */
export function piecesFor({ always, linked }: Shortlist, sourcePieces: Iterable<number>): Int32Array {
  const pieces = new Set(always);
  for (const source of new Set(sourcePieces)) for (const target of linked[source]!) pieces.add(target);
  return Int32Array.from(pieces).sort();
}
