import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { TranslationQueue } from "../../serve/queue.ts";
import { gate, shouter } from "./support.ts";

function queueOf(translator, settings) {
  const queue = new TranslationQueue(translator, {
    ...{ search: {}, queueLimit: 100, roundSize: 300, mixes: true, onFailure() {} },
    ...settings,
  });
  return (sources, order) =>
    queue.translate({ sources, tag: "", nBest: 1, signal: new AbortController().signal, ...order });
}

const many = (count) => Array.from({ length: count }, (_, index) => `line ${index}`);

test("whenever orders arrive, each gets its own translations, and only a bad one fails", async () => {
  const order = fc.record({
    sources: fc.array(fc.oneof({ arbitrary: fc.string(), weight: 30 }, fc.constant("bad")), { maxLength: 30 }),
    tag: fc.constantFrom("", "<2CH>"),
    nBest: fc.integer({ min: 1, max: 3 }),
    delay: fc.nat(10),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(order),
      fc.integer({ min: 1, max: 900 }),
      fc.boolean(),
      async (orders, roundSize, mixes) => {
        const failing = (texts) => (texts.includes("bad") ? Promise.reject(new Error("bad")) : setImmediate());
        const translate = queueOf(shouter(failing), { roundSize, mixes });
        const check = async ({ sources, delay, ...options }) => {
          for (let turn = 0; turn < delay; turn++) await setImmediate();
          const alone = (await shouter().candidates(sources, options)).map((list) => list.map(({ text }) => text));
          const found = await translate(sources, options).catch(({ status }) => status);
          expect(found).toEqual(sources.includes("bad") ? 500 : alone);
        };
        await Promise.all(orders.map(check));
      },
    ),
  );
});

test("a lone order starts at once, and those that come meanwhile share the next call", async () => {
  const { open, wait } = gate();
  const translator = shouter(wait);
  const translate = queueOf(translator);
  const first = translate(["a"]);
  await setImmediate();
  expect(translator.calls).toEqual([["a"]]);
  const later = [translate(["b", "c"]), translate(["d"])];
  open();
  await Promise.all([first, ...later]);
  expect(translator.calls).toEqual([["a"], ["b", "c", "d"]]);
});

test.each([true, false])("a small order waits for one round of a huge one (mixing: %s)", async (mixes) => {
  const { open, wait } = gate();
  const translator = shouter(wait);
  const translate = queueOf(translator, { mixes });
  const huge = translate(many(1000));
  await vi.waitUntil(() => translator.calls.length === 1);
  const small = translate(["small"]);
  open();
  await small;
  expect(translator.calls).toHaveLength(2);
  expect(await huge).toHaveLength(1000);
});

test("nothing more is translated for a client that has gone", async () => {
  const { open, wait } = gate();
  const translator = shouter(wait);
  const translate = queueOf(translator);
  const client = new AbortController();
  const started = translate(many(1000), { signal: client.signal });
  await vi.waitUntil(() => translator.calls.length === 1);
  const waiting = translate(["never"], { signal: client.signal });
  client.abort();
  open();
  await Promise.all([started, waiting].map((order) => expect(order).rejects.toThrow("hung up")));
  await translate(["next"]);
  expect(translator.calls).toEqual([many(10), ["next"]]);
});
