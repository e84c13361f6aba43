import type { Tokenizer } from "../../text/subwords/tokenizer.ts";
import { indexAmong, vectorFor } from "./spelling.ts";
import { withVectors } from "./tables.ts";

export interface PieceVectors {
  dimensions: number;
  /** [pieces, dimensions], with zeros for a piece that was not found. */
  values: Float32Array;
  found: boolean[];
  /** Found only by its n-grams. It then lies very near to a piece that contains it, so a decoder should not choose it. */
  guessed: boolean[];
}

/** Gives each piece its own vector, that of the word that it spells, or one from its n-grams. */
export function vectorsForPieces(folder: string, tokenizer: Tokenizer): Promise<PieceVectors> {
  return withVectors(folder, (vectors) => {
    const { dimensions } = vectors.description;
    const values = new Float32Array(tokenizer.size * dimensions);
    const found = Array.from({ length: tokenizer.size }, (_, id) => {
      const vector = vectorFor(vectors, tokenizer.piece(id), "pieces");
      if (vector) values.set(vector, id * dimensions);
      return vector !== undefined;
    });
    const guessed = found.map((has, id) => has && indexAmong(vectors, tokenizer.piece(id), "pieces") === undefined);
    return { dimensions, values, found, guessed };
  });
}
