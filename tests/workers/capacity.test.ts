import { setImmediate as tick } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { GivenBack } from "../../activities/failures.ts";
import { Capacity, threadsFor } from "../../workers/capacity.ts";

const never = new AbortController().signal;
const short = { kind: "filter" };
const training = (lanes) => ({ kind: "train", lanes });
const cpu = (cores) => ({ cores, devices: ["cpu"] });
const forEver = () => new Promise(() => {});

test.each([
  [cpu(8), training(1), 64, 8],
  [cpu(8), training(3), 64, 2],
  [cpu(8), training(100), 64, 1],
  [cpu(8), training(100), 8, 4],
  [{ ...cpu(8), threads: 3 }, training(1), 64, 3],
  [cpu(8), { kind: "translate" }, 64, 1],
  [{ cores: 8, devices: ["cuda:0", "cuda:1"] }, training(1), 64, 4],
])("on %j, %j with %i GB has %i threads", (machine, demand, gigabytes, threads) => {
  expect(threadsFor(machine, demand, gigabytes * 2 ** 30)).toBe(threads);
});

test("every step is served, no card twice at once, and no more than one short step beyond the cores", async () => {
  const demands = fc.oneof(
    fc.constant(short),
    fc.constant({ kind: "translate" }),
    fc.integer({ min: 1, max: 5 }).map(training),
  );
  const devices = fc.constantFrom(["cpu"], ["cuda:0", "cuda:1"]);
  await fc.assert(
    fc.asyncProperty(devices, fc.array(fc.tuple(demands, fc.nat(3)), { maxLength: 12 }), async (devices, jobs) => {
      const capacity = new Capacity({ cores: 4, devices });
      const held = new Set();
      const use = (demand, ticks) => async (grant) => {
        const job = { ...demand, ...grant };
        held.add(job);
        const cards = [...held].map(({ device }) => device).filter((device) => device !== "cpu");
        const onCpu = [...held].filter(({ device }) => device === "cpu");
        const shortSteps = onCpu.filter(({ kind }) => kind !== "train").length;
        expect(new Set(cards).size).toBe(cards.length);
        expect(onCpu.reduce((sum, { threads }) => sum + threads, 0)).toBeLessThanOrEqual(shortSteps === 1 ? 5 : 4);
        for (let left = ticks; left > 0; left--) await tick();
        held.delete(job);
      };
      await Promise.all(jobs.map(([demand, ticks]) => capacity.with(demand, never, use(demand, ticks))));
      expect(capacity.free).toEqual({ cores: 4, cards: devices[0] === "cpu" ? 0 : 2 });
    }),
  );
});

test("short steps do not wait for trainings, and an aborted step never starts", async () => {
  const capacity = new Capacity(cpu(2));
  void capacity.with(training(1), never, forEver);
  const order = [];
  const ask = (name, demand, signal = never) => capacity.with(demand, signal, async () => order.push(name));
  const abandon = new AbortController();
  void ask("second training", training(1));
  const requests = [ask("first", short), ask("abandoned", short, abandon.signal), ask("last", short)];
  abandon.abort();
  await Promise.allSettled(requests);
  expect(order).toEqual(["first", "last"]);
});

test("waiting steps are given back only as far as another worker has room for them", async () => {
  const capacity = new Capacity(cpu(1));
  const outcomes = [];
  for (let count = 0; count < 4; count++)
    capacity.with(training(1), never, forEver).catch((error) => outcomes.push(error));
  const other = { ...cpu(2), queues: ["models"], free: { cores: 2, cards: 0 } };
  capacity.giveBackFor({ ...other, queues: ["data"] });
  capacity.giveBackFor({ ...other, free: { cores: 1, cards: 0 } });
  capacity.giveBackFor(other);
  await tick();
  expect(outcomes).toEqual([expect.any(GivenBack)]);
});
