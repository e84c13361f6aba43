import { mkdirSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { temporalEntries } from "../../cli/history/temporal-events.ts";
import { timelineOf } from "../../cli/history/timeline.ts";
import { attemptsIn, totalLoss } from "../../store/attempts.ts";
import { settleProgress } from "../../store/last-progress.ts";
import { readProgress, writeProgress } from "../../store/progress.ts";
import { readLog } from "../../store/run-log.ts";
import { temporalProgram } from "../../toolchain/temporal.ts";
import { withClient } from "../../workers/client.ts";
import { startLocalServer } from "../../workers/local-server.ts";
import { newStore, testFolder } from "../support/stores.ts";

const at = (second) => new Date(Date.UTC(2027, 0, 1) + second * 1000).toISOString();
const timed = (...events) => events.map(([second, event]) => ({ time: at(second), step: "model", ...event }));
const started = (host, shard) => {
  return { type: "attempt-started", shard, worker: { host, pid: 7, started: host }, device: "cpu", threads: 2 };
};
const said = (event, update) => ({ type: "step-event", event, message: `${event} ${update}`, data: { update } });
const reached = (done, second) => ({ ...said("reached"), data: { done, unit: "updates", time: at(second) } });
const failed = (cause, shard) => ({ type: "attempt-failed", shard, cause, message: "it broke." });
const finished = { type: "step-finished", cached: false, summary: "fine" };
const present = { isRunning: () => false, isTraining: () => true, progressOf: () => undefined };
const textsOf = (events, given = present) => timelineOf(events, attemptsIn(events, given)).map(({ text }) => text);

test("each attempt has its worker, its end, its checkpoint and its cost", () => {
  const events = timed(
    ...[
      [0, started("a")],
      [100, said("checkpoint", 100)],
      [131, failed("crash")],
      [132, reached(130, 130)],
    ],
    ...[
      [133, started("a")],
      [134, said("resumed", 100)],
      [200, said("checkpoint", 200)],
      [300, said("checkpoint", 300)],
    ],
    ...[
      [400, reached(320, 320)],
      [401, started("b")],
      [402, said("damaged", 300)],
      [403, said("resumed", 200)],
    ],
    ...[
      [450, said("checkpoint", 250)],
      [451, failed("stopped")],
    ],
    ...[
      [500, started("c")],
      [501, said("resumed", 250)],
      [600, finished],
    ],
  );
  expect(textsOf(events)).toEqual([
    "attempt 1 started on a:7 (cpu, 2 threads)",
    "attempt 1 failed at update 130: it broke. Lost: 30 updates and 31 s",
    "attempt 2 started on a:7 (cpu, 2 threads)",
    "resumed 100",
    "attempt 2 was last seen at update 320, and then its worker was gone. Lost: 120 updates and 2 min 0 s",
    "attempt 3 started on b:7 (cpu, 2 threads)",
    "damaged 300",
    "resumed 200",
    "attempt 3 was stopped at update 250. Lost: nothing",
    "attempt 4 started on c:7 (cpu, 2 threads)",
    "resumed 250",
    "done in 10 min 0 s: fine",
  ]);
  expect(totalLoss(attemptsIn(events, present))).toEqual({ attempts: 3, updates: 150, seconds: 151, exact: true });
});

test("a frozen worker's late word does not end the attempt that replaced it", () => {
  const events = timed([0, started("a")], [40, started("b")], [50, failed("stopped")], [60, finished]);
  expect(attemptsIn(events, present).map(({ outcome }) => outcome)).toEqual(["vanished", "finished"]);
});

test("the updates lost are those that were made twice", () => {
  const stretches = fc.array(fc.integer({ min: 1, max: 35 }), { minLength: 1 });
  fc.assert(
    fc.property(stretches, (lengths) => {
      const script = [];
      let [clock, saved] = [0, 0];
      for (const [index, length] of lengths.entries()) {
        const end = saved + length;
        script.push([clock++, started(`host${index}`)], ...(saved > 0 ? [[clock++, said("resumed", saved)]] : []));
        for (; saved + 10 <= end; saved += 10) script.push([clock++, said("checkpoint", saved + 10)]);
        script.push([clock, reached(end, clock++)]);
      }
      const made = lengths.reduce((sum, length) => sum + length);
      expect(totalLoss(attemptsIn(timed(...script), present)).updates).toBe(made - saved);
    }),
  );
});

test("thousands of validations, shards and failed shards take a few lines", () => {
  const many = (make) =>
    Array.from({ length: 5000 }, (_, index) => make(index).map((event) => [index + 1, event])).flat();
  const training = many((update) => [said("validation", update), said("checkpoint", update)]);
  expect(textsOf(timed([0, started("a")], ...training, [6000, finished]))).toContain(
    "attempt 1 made 5,000 validations",
  );
  const shards = many((shard) => [
    ...(shard % 5 === 0 ? [started("a", shard), failed("crash", shard)] : []),
    started(shard % 2 ? "a" : "b", shard),
    { type: "shard-finished", shard },
  ]);
  const lines = textsOf(timed([0, started("a")], ...shards, [6000, started("b")], [6001, finished]));
  expect(lines).toHaveLength(8);
  expect(lines[0]).toBe("started in shards; finished 2,500 on b:7, 2,500 on a:7");
  expect(lines.at(-2)).toBe("by now, 995 more such attempts");
});

test("a killed attempt's progress moves into the log", () => {
  const store = newStore();
  writeProgress(store, "run-1", "model", { done: 42, unit: "updates" });
  settleProgress(store, "run-1", "model");
  settleProgress(store, "run-1", "model");
  expect(readLog(store, "run-1")).toMatchObject([{ event: "reached", data: { done: 42 } }]);
  expect(readProgress(store, "run-1", "model")).toBeUndefined();
});

test("Temporal tells of a missed heartbeat, both while the step is open and afterwards", async () => {
  const folder = `${testFolder()}/local`;
  mkdirSync(folder);
  const namespace = "default";
  const server = await startLocalServer({ program: await temporalProgram(), folder, namespace });
  onTestFinished(() => server.stop());
  const ask = (use) => withClient({ address: server.address, namespace }, use);
  const workflowId = "toy-1@abc";
  const run = { steps: [{ name: "model", label: "train model" }] };
  const told = () => ask((client) => temporalEntries(client, { run, workflowId, troubled: new Set() }));

  // This test stands in for a worker, so that the timeout can be a second.
  const queue = { namespace, taskQueue: { name: "queue" } };
  await ask(async ({ workflow, workflowService }) => {
    await workflow.start("experiment", { workflowId, taskQueue: "queue" });
    const { taskToken } = await workflowService.pollWorkflowTaskQueue(queue);
    const scheduleActivityTaskCommandAttributes = {
      ...{ activityId: "train model", activityType: { name: "train" }, taskQueue: queue.taskQueue },
      ...{ startToCloseTimeout: { seconds: 600 }, heartbeatTimeout: { seconds: 1 } },
    };
    const commands = [{ commandType: 1, scheduleActivityTaskCommandAttributes }];
    await workflowService.respondWorkflowTaskCompleted({ namespace, taskToken, commands });
    await workflowService.pollActivityTaskQueue(queue);
  });
  const timeout = { step: "model", text: expect.stringMatching(/Heartbeat timeout.*attempt 2/) };
  await expect.poll(told, { timeout: 30_000, interval: 500 }).toMatchObject([timeout]);

  await ask(async ({ workflow, workflowService }) => {
    await workflowService.pollActivityTaskQueue(queue);
    await workflowService.respondActivityTaskCompletedById({ namespace, workflowId, activityId: "train model" });
    await workflow.getHandle(workflowId).terminate("By hand.");
  });
  expect(await told()).toMatchObject([{ step: "model" }, { text: "Temporal ended the workflow: By hand." }]);
});
