import * as aten from "./aten.ts";
import type { Tensor } from "./bridge.ts";
import type { Grid } from "./grid.ts";
import { type LayerParts, type LinearLayer, repeatedLayer } from "./linear-layer.ts";
import type { LinearWeights, Recurred, Recurrence } from "./operations.ts";
import { join, pickRows, placesOf } from "./rearranging.ts";
import { repeatedAttention } from "./repeated-attention.ts";
import type { Tape } from "./tape.ts";
import { Timetable } from "./timetable.ts";

/** Runs a recurrence on libtorch. Whatever does not depend on the step before waits until the loop is over. */
export class TorchLoop {
  readonly #recurrence: Recurrence<Tensor, Grid>;
  readonly #parts: LayerParts;
  readonly #timetable: Timetable;
  readonly #layers = new Map<string, ReturnType<typeof repeatedLayer>>();
  #step = 0;

  constructor(recurrence: Recurrence<Tensor, Grid>, parts: LayerParts) {
    this.#recurrence = recurrence;
    this.#parts = parts;
    this.#timetable = new Timetable(recurrence.layout, recurrence.backwards);
  }

  /** For one use in the present step. */
  layer(names: LinearWeights): LinearLayer {
    const layer = this.#layers.get(names.weight) ?? repeatedLayer(names, this.#parts, this.#timetable);
    this.#layers.set(names.weight, layer);
    return layer.at(this.#step);
  }

  run(tape?: Tape): Recurred<Tensor> {
    const { layout, inputs, initial, source, step } = this.#recurrence;
    const { rows, sizes, sentences, lastSlots } = this.#timetable;
    const pick = (x: Tensor, listed: Int32Array) => pickRows(x, listed, layout.placement.device, tape);
    const attention = source && repeatedAttention(source.keysValues, source.layout, this.#timetable, tape);
    const ordered = pick(inputs, rows);
    const byStep = aten.split(ordered, sizes, 0);
    // Recorded before the steps, so it runs once all their gradients are known.
    tape?.recordMany(byStep, [], (gradients) => {
      tape.send(ordered, aten.cat(gradients as Tensor[], 0));
      for (const layer of this.#layers.values()) layer.finish();
      attention?.finish();
    });

    const states: Tensor[][] = [];
    let state = initial.map((part) => pick(part, sentences));
    for (const [index, input] of byStep.entries()) {
      this.#step = index;
      if (index > 0 && sizes[index] !== sizes[index - 1]) {
        const open = Int32Array.from({ length: sizes[index]! }, (_, row) => row);
        state = state.map((part) => pick(part, open));
      }
      state = step(input, state, (queries) => attention!.attend(index, queries));
      states.push(state);
    }
    const everyStepOf = (part: number) =>
      join(
        states.map((each) => each[part]!),
        0,
        tape,
      );
    return {
      outputs: pick(everyStepOf(0), placesOf(rows, layout.packing.ids.length)),
      last: () => initial.map((_, part) => pick(everyStepOf(part), lastSlots)),
    };
  }
}
