// Joining and reordering rows, with their gradients.
import * as aten from "./aten.ts";
import type { Tensor } from "./bridge.ts";
import { shapeOf, uploadIndices } from "./host.ts";
import { scope } from "./scope.ts";
import type { Tape } from "./tape.ts";

/** In a list of rows, a row of zeros. */
export const NO_ROW = -1;

export function join(parts: Tensor[], axis: number, tape?: Tape): Tensor {
  const output = aten.cat(parts, axis);
  const sizes = tape ? parts.map((part) => shapeOf(part)[axis]!) : [];
  tape?.record(output, [], (gradient) => {
    for (const [index, ofPart] of aten.split(gradient, sizes, axis).entries()) tape.send(parts[index]!, ofPart);
  });
  return output;
}

/** The listed rows of `x`. None may be listed twice. */
export function pickRows(x: Tensor, rows: Int32Array, device: string, tape?: Tape): Tensor {
  const output = scope(() => {
    const indices = uploadIndices(
      rows.map((row) => Math.max(row, 0)),
      device,
    );
    const picked = aten.indexSelect(x, 0, indices);
    const empty = Int32Array.from(rows.keys()).filter((place) => rows[place] === NO_ROW);
    return empty.length > 0 ? aten.indexFill_(picked, 0, uploadIndices(empty, device), 0) : picked;
  });
  const count = shapeOf(x)[0]!;
  tape?.record(output, [], (gradient) => tape.send(x, pickRows(gradient, placesOf(rows, count), device)));
  return output;
}

/** For each of `count` rows, its place in the list. */
export function placesOf(rows: Int32Array, count: number): Int32Array {
  const places = new Int32Array(count).fill(NO_ROW);
  for (let place = 0; place < rows.length; place++) if (rows[place] !== NO_ROW) places[rows[place]!] = place;
  return places;
}
