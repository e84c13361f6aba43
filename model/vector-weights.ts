// Puts word vectors into a model: as embeddings to start from, or as the targets that it predicts.
import { describeMisfit } from "../plan/architecture.ts";
import { UserError } from "../plan/errors.ts";
import type { Tensor } from "../tensor/bridge.ts";
import { overwrite, shapeOf, toFloats } from "../tensor/host.ts";
import { END_ID } from "../text/subwords/pieces.ts";

export interface PieceVectors {
  dimensions: number;
  /** [pieces, dimensions] */
  values: Float32Array;
  found: boolean[];
}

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

/** Makes every row a unit vector. Pieces without a vector keep their direction: a parent's, or a random one. */
export function setOutputVectors(table: Tensor, vectors?: PieceVectors): void {
  const size = shapeOf(table)[1]!;
  if (vectors && vectors.dimensions !== size) {
    throw new UserError(`"outputVectors" have ${vectors.dimensions} dimensions, but the parent's have ${size}.`);
  }
  const values = toFloats(table);
  const rows = rowsOf(values, size);
  for (const row of rows) toUnitLength(row);
  for (const [id, vector] of vectors ? centredUnitRows(vectors) : []) if (id >= END_ID) rows[id]!.set(vector);
  overwrite(table, values);
}
