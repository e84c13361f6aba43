import type { OnnxGraph } from "./onnx-graph.ts";
import type { OnnxLayout } from "./onnx-operations.ts";
import type { Recurred, Recurrence } from "./operations.ts";

/** Records a recurrence as a Scan over the padded sentences. At padding, a state stays as it is. */
export function recordLoop(
  graph: OnnxGraph,
  { layout, inputs, initial, backwards, step }: Recurrence<string, OnnxLayout>,
  attend: (queries: string) => string,
): Recurred<string> {
  // Each is [length, sentences, features].
  const scanned = [
    graph.node("Gather", [inputs, graph.transpose(layout.rows, [1, 0])]),
    graph.transpose(graph.reshape(layout.mask, [0, 1, -1]), [2, 0, 1]),
  ];
  const results = graph.scan(initial, scanned, backwards ?? false, (before, [input, mask]) => {
    const isReal = graph.node("Equal", [mask!, graph.float(0)]);
    const after = step(input!, before, attend).map((part, index) =>
      graph.node("Where", [isReal, part, before[index]!]),
    );
    return [...after, after[0]!];
  });
  const byCell = graph.node("Flatten", [graph.transpose(results.at(-1)!, [1, 0, 2])], { axis: 2 });
  return { outputs: graph.node("Gather", [byCell, layout.cells]), last: () => results.slice(0, -1) };
}
