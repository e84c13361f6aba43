import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { Rows } from "./rows.ts";

/** The orthogonal map that brings each pair's first vector nearest to its second (the Procrustes problem). */
export class Rotation {
  /** The map's rows, and one to work in. */
  readonly #rows: Rows;

  constructor(pairs: readonly (readonly [from: Float32Array, to: Float32Array])[], dimensions: number) {
    const rows = new Rows(dimensions + 1, dimensions);
    for (const [from, to] of pairs) {
      rows.row(dimensions).set(to);
      for (let place = 0; place < dimensions; place++) rows.add(place, dimensions, from[place]!);
    }
    const covariance = new Matrix(Array.from({ length: dimensions }, (_, place) => rows.row(place)));
    const { leftSingularVectors, rightSingularVectors } = new SingularValueDecomposition(covariance);
    const map = leftSingularVectors.mmul(rightSingularVectors.transpose());
    for (let place = 0; place < dimensions; place++) rows.row(place).set(map.getRow(place));
    this.#rows = rows;
  }

  /** The result is overwritten by the next. */
  apply(vector: Float32Array): Float32Array {
    const rows = this.#rows;
    rows.clear(rows.dimensions);
    for (let place = 0; place < rows.dimensions; place++) rows.add(rows.dimensions, place, vector[place]!);
    return rows.row(rows.dimensions);
  }
}
