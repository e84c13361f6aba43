// Attention to the source at every step of a recurrence. It computes in fp32, since for bf16 a CPU would compile a
// kernel for each number of rows and each length.
import * as aten from "./aten.ts";
import { DType, type Tensor } from "./bridge.ts";
import type { Grid } from "./grid.ts";
import { shapeOf, upload } from "./host.ts";
import { NO_ROW, pickRows } from "./rearranging.ts";
import { scope } from "./scope.ts";
import type { Tape } from "./tape.ts";
import type { History, Timetable } from "./timetable.ts";

const transposed = (grid: Tensor) => aten.transpose(grid, 1, 2);

/** `finish` finds the gradients of the keys and values, for all steps at once. */
export function repeatedAttention(keysValues: Tensor, { packing, placement }: Grid, timetable: Timetable, tape?: Tape) {
  const { device, dtype } = placement;
  const { length } = packing;
  const sentences = timetable.sentences.length;
  const width = shapeOf(keysValues)[1]! / 2;
  const rows = new Int32Array(sentences * length).fill(NO_ROW);
  const added = new Float32Array(rows.length);
  for (const [place, sentence] of timetable.sentences.entries()) {
    for (let position = 0; position < length && sentence !== NO_ROW; position++) {
      const [from, to] = [sentence * length + position, place * length + position];
      added[to] = packing.mask[from]!;
      if (added[to] === 0) rows[to] = packing.rows[from]!;
    }
  }
  const sorted = pickRows(keysValues, rows, device, tape);
  const grids = aten.chunk(aten.view(aten.to(sorted, DType.float32), [sentences, length, -1]), 2, 2);
  const wholeMask = upload(added, [sentences, 1, length], device, DType.float32);
  const viewsFor = (open: number) => {
    const [keys, values, mask] = [...grids, wholeMask].map((grid) => aten.narrow(grid, 0, 0, open));
    return { keys: keys!, values: values!, mask: mask!, keysAcross: transposed(keys!), across: transposed(values!) };
  };
  const views = new Map([...new Set(timetable.sizes)].map((open) => [open, viewsFor(open)]));
  const history = (columns: number) => timetable.history(columns, DType.float32);
  const past = tape && {
    queries: history(width),
    weights: history(length),
    ofScores: history(length),
    ofOutputs: history(width),
  };

  function attend(step: number, queries: Tensor): Tensor {
    const { keys, values, mask, keysAcross, across } = views.get(timetable.sizes[step]!)!;
    const asGrid = (matrix: Tensor) => aten.unsqueeze(matrix, 1);
    const asResult = (grid: Tensor) => aten.to(aten.squeeze(grid, 1), dtype);
    const output = scope(() => {
      const exact = past ? aten.copy_(past.queries.steps[step]!, queries) : aten.to(queries, DType.float32);
      const weights = aten.softmax(aten.baddbmm(mask, asGrid(exact), keysAcross), -1);
      if (past) aten.copy_(asGrid(past.weights.steps[step]!), weights);
      return asResult(aten.bmm(weights, values));
    });
    tape?.record(output, [], (gradient) => {
      const ofWeights = aten.bmm(asGrid(aten.copy_(past!.ofOutputs.steps[step]!, gradient)), across);
      const ofScores = aten.softmaxBackward(ofWeights, asGrid(past!.weights.steps[step]!), -1, DType.float32);
      aten.copy_(asGrid(past!.ofScores.steps[step]!), ofScores);
      tape.send(queries, asResult(aten.bmm(ofScores, keys)));
    });
    return output;
  }

  function finish(): void {
    const slots = timetable.slotsBySentence();
    const bySentence = ({ all }: History) =>
      aten.view(pickRows(all, slots, device), [sentences, slots.length / sentences, -1]);
    const summed = (shares: History, vectors: History) => aten.bmm(transposed(bySentence(shares)), bySentence(vectors));
    const ofGrids = [summed(past!.ofScores, past!.queries), summed(past!.weights, past!.ofOutputs)];
    tape!.send(sorted, aten.view(aten.to(aten.cat(ofGrids, 2), dtype), [rows.length, -1]));
  }
  return { attend, finish };
}
