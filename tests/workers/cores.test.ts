import { setImmediate as tick } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Cores } from "../../workers/cores.ts";

const never = new AbortController().signal;

test("every request is served, and never with more cores than there are", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.integer({ min: 1, max: 4 }), fc.nat(3)), { maxLength: 9 }), async (jobs) => {
      const cores = new Cores(4);
      let used = 0;
      const peaks = await Promise.all(
        jobs.map(([count, ticks]) =>
          cores.with(count, never, async () => {
            used += count;
            const peak = used;
            for (let left = ticks; left > 0; left--) await tick();
            used -= count;
            return peak;
          }),
        ),
      );
      expect(Math.max(0, ...peaks)).toBeLessThanOrEqual(4);
    }),
  );
});

test("small requests go first, and an aborted one never starts", async () => {
  const cores = new Cores(2);
  const order = [];
  const ask = (name, count, signal = never) => cores.with(count, signal, async () => order.push(name));
  const abandon = new AbortController();
  const requests = [ask("first", 2), ask("large", 2), ask("abandoned", 1, abandon.signal), ask("small", 1)];
  abandon.abort();
  await Promise.allSettled(requests);
  expect(order).toEqual(["first", "small", "large"]);
});
