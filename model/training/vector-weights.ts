// Puts word vectors into a model: as embeddings to start from, or as the targets that it predicts.
import { describeMisfit } from "../../plan/architecture.ts";
import { UserError } from "../../plan/errors.ts";
import type { Tensor } from "../../tensor/bridge.ts";
import { overwrite, shapeOf, toFloats } from "../../tensor/host.ts";
import { seededRandom } from "../../tensor/random.ts";
import type { Tokenizer } from "../../text/subwords/tokenizer.ts";
import type { PieceVectors } from "../vectors/for-pieces.ts";

/** The length of a piece's own direction, beside its word vector of length 1. */
const SIGNATURE = 1;

const rowsOf = (values: Float32Array, size: number) =>
  Array.from({ length: values.length / size }, (_, row) => values.subarray(row * size, (row + 1) * size));

const lengthOf = (row: Float32Array) => Math.sqrt(row.reduce((sum, value) => sum + value * value, 0));

function scale(row: Float32Array, factor: number): void {
  for (let column = 0; column < row.length; column++) row[column]! *= factor;
}

const toUnitLength = (row: Float32Array) => scale(row, 1 / (lengthOf(row) || 1));

/** Skip-gram vectors share one large component, which would make every two pieces look alike. */
function centredUnitRows({ dimensions, values, found }: PieceVectors): Map<number, Float32Array> {
  const rows = new Map([...rowsOf(values.slice(), dimensions).entries()].filter(([id]) => found[id]));
  if (rows.size === 0)
    throw new UserError("no piece of the vocabulary has a word vector. Are they of another language?");
  const mean = new Float64Array(dimensions);
  for (const row of rows.values()) {
    toUnitLength(row);
    for (let column = 0; column < dimensions; column++) mean[column]! += row[column]! / rows.size;
  }
  for (const row of rows.size > 1 ? rows.values() : []) {
    for (let column = 0; column < dimensions; column++) row[column]! -= mean[column]!;
    toUnitLength(row);
  }
  return rows;
}

/** The vectors take the mean length of the rows that they replace. Pieces without one keep their rows. */
export function setEmbeddings(table: Tensor, vectors: PieceVectors): void {
  const size = shapeOf(table)[1]!;
  if (size !== vectors.dimensions) throw new UserError(describeMisfit(vectors.dimensions, size));
  const values = toFloats(table);
  const rows = rowsOf(values, size);
  const length = rows.reduce((sum, row) => sum + lengthOf(row) / rows.length, 0);
  for (const [id, vector] of centredUnitRows(vectors)) {
    scale(vector, length);
    rows[id]!.set(vector);
  }
  overwrite(table, values);
}

/** The same for a piece in every model, so that it survives a change of vectors. */
function signatureOf(piece: string, size: number): Float32Array {
  const random = seededRandom(...Buffer.from(piece));
  return Float32Array.from({ length: size }, () => (random(2) - 0.5) * (2 / Math.sqrt(size)));
}

/**
 * Makes every row a unit vector. Pieces without a vector keep their direction: a parent's, or a random one.
 * Pieces that stand in the same places, such as digits, have almost one vector, and no model could hit the right one.
 * So each gets a random direction of its own added.
 */
export function setOutputVectors(table: Tensor, tokenizer: Tokenizer, vectors?: PieceVectors): void {
  const size = shapeOf(table)[1]!;
  const values = toFloats(table);
  const rows = rowsOf(values, size);
  for (const [id, vector] of vectors ? centredUnitRows(vectors) : []) {
    rows[id]!.set(signatureOf(tokenizer.piece(id), size).map((own, column) => SIGNATURE * own + vector[column]!));
  }
  for (const row of rows) toUnitLength(row);
  overwrite(table, values);
}
