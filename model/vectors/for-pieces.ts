import { asInsideText } from "../../text/segment/inside.ts";
import { SPACE_MARK } from "../../text/subwords/pieces.ts";
import type { Tokenizer } from "../../text/subwords/tokenizer.ts";
import { vectorFor } from "./spelling.ts";
import { type Unit, withVectors } from "./tables.ts";

export interface PieceVectors {
  dimensions: number;
  /** [pieces, dimensions], with zeros for a piece that was not found. */
  values: Float32Array;
  found: boolean[];
}

/** In a vocabulary of whole words, and in a script without spaces, a piece needs no space before it to be a word. */
function spellingAmong(unit: Unit, piece: string, { rules }: Tokenizer): [token: string, unit: Unit] {
  const bare = piece.replace(SPACE_MARK, "");
  const isWord = unit === "words" && bare !== "" && (rules.wholeWords || asInsideText(bare) === bare);
  return isWord ? [bare, "words"] : [piece, "pieces"];
}

/** Gives each piece its own vector, that of the word that it spells, or one from its n-grams. */
export function vectorsForPieces(folder: string, tokenizer: Tokenizer): Promise<PieceVectors> {
  return withVectors(folder, (vectors) => {
    const { dimensions, unit } = vectors.description;
    const result: PieceVectors = {
      dimensions,
      values: new Float32Array(tokenizer.size * dimensions),
      found: [],
    };
    for (let id = 0; id < tokenizer.size; id++) {
      const spelling = spellingAmong(unit, tokenizer.piece(id), tokenizer);
      const vector = vectorFor(vectors, ...spelling);
      if (vector) result.values.set(vector, id * dimensions);
      result.found.push(vector !== undefined);
    }
    return result;
  });
}
