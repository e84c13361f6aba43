import fc from "fast-check";
import { expect, test } from "vitest";
import { axisFor, lineChart } from "../../report/page/chart.ts";
import { layOutGraph } from "../../report/page/graph-layout.ts";
import { directionOf } from "../../report/page/parts.ts";

const graphs = fc
  .array(fc.record({ picks: fc.array(fc.nat(), { maxLength: 4 }), width: fc.integer({ min: 40, max: 170 }) }), {
    minLength: 1,
    maxLength: 50,
    size: "max",
  })
  .map((nodes) =>
    nodes.map(({ picks, width }, index) => ({
      name: `${index}`,
      width,
      needs: index === 0 ? [] : [...new Set(picks.map((pick) => `${pick % index}`))],
    })),
  );

function reachedFrom(start, next) {
  const reached = new Set(next(start));
  for (const item of reached) for (const further of next(item)) reached.add(further);
  return [...reached];
}

test("a graph's boxes never overlap, and its lines lead to exactly the steps that each depends on", () => {
  fc.assert(
    fc.property(graphs, (nodes) => {
      const { places, width } = layOutGraph(nodes);
      const overlaps = (a, b) => a !== b && a.row === b.row && Math.abs(a.x - b.x) < (a.width + b.width) / 2;
      expect(places.some((a) => places.some((b) => overlaps(a, b)))).toBe(false);
      expect(places.every((place) => place.x >= place.width / 2 && place.x + place.width / 2 <= width)).toBe(true);
      for (const place of places.filter(({ name }) => name)) {
        const drawn = reachedFrom(place, ({ above }) => above).flatMap(({ name }) => name ?? []);
        expect(drawn.sort()).toEqual(reachedFrom(place.name, (name) => nodes[name].needs).sort());
      }
    }),
    { numRuns: 30 },
  );
});

test.each([
  [
    [0, 7500],
    [0, 2000, 4000, 6000, 8000],
  ],
  [
    [71, 89],
    [70, 75, 80, 85, 90],
  ],
  [[0], [0, 0.5]],
])("the ticks for %j are round", (values, ticks) => {
  expect(axisFor(values).ticks).toEqual(ticks);
});

test("a chart passes over values that are not finite", () => {
  const points = [1, Number.NaN, Infinity, 2].map((y, x) => [x, y]);
  const chart = String(lineChart({ description: "", lines: [{ kind: "dev", points }], marked: points[1] }));
  expect(chart).not.toMatch(/NaN|Infinity/);
  expect(chart.match(/<circle/g)).toHaveLength(2);
});

test.each([
  ["WhatsApp Messenger کھولو", "ur", "rtl"],
  ["mera naam", "ur", "ltr"],
  ["ݭݨ ایک", "gwt", "rtl"],
  ["سلام means peace in Arabic", "en", "ltr"],
  ["नमस्ते", "ks-Deva", "ltr"],
  ["שלום", "not a code", "rtl"],
])("%s in %s runs %s", (text, language, direction) => {
  expect(directionOf(text, language)).toBe(direction);
});
