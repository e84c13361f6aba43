// However a run is broken off, it ends with the bytes of one that never was. By default each kind of fault comes once.
// KUNAR_FAULTS sets their number, and KUNAR_FAULT_SEED their order and moments.
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { startServer } from "../support/cluster.ts";
import { clusterFaults, localFaults, run, Saboteur } from "../support/faults.ts";
import { hasNamespaces, useSmallDisk } from "../support/namespaces.ts";
import { configFile, digestsOf, experimentFile, numberFiles, Project } from "../support/project.ts";

const files = {
  ...numberFiles("numbers", "hi", 200),
  "toy.ts": experimentFile(`
    const limits = { maxSteps: 300, validateEvery: 100, patience: 100, checkpointSeconds: 0.01 };
    train("model", corpus("numbers", "hi"), { ...tiny, batchTokens: 64, ...limits });`),
};

const canFillDisk = hasNamespaces();
const kinds = Object.keys({ ...localFaults, ...clusterFaults }).filter((name) => canFillDisk || name !== "a full disk");
const count = Number(process.env.KUNAR_FAULTS ?? kinds.length);
const seed = Number(process.env.KUNAR_FAULT_SEED ?? 1);

/** Gives whole numbers below its argument. */
function picker(stream) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed: 100 * seed + stream, numRuns: 100 * count });
  return (limit) => numbers.pop() % limit;
}

/** Uses up `deck`, on as many runs as that takes. */
async function sabotage(deck, pick, unbroken, prepare) {
  while (deck.length > 0) {
    const project = new Project(files);
    const saboteur = new Saboteur(project, pick);
    const struck = [];
    await prepare(saboteur);
    try {
      while (deck.length > 0 && !saboteur.hasEnded()) {
        struck.push(deck.pop());
        if (!(await { ...localFaults, ...clusterFaults }[struck.at(-1)](saboteur))) deck.push(struck.pop());
      }
      await saboteur.waitFor(() => false);
      const result = await project.json("status");
      expect(result.status).toBe("completed");
      expect(digestsOf(result)).toEqual(await unbroken);
      saboteur.expectLittleLost();
      const log = project.events(run);
      const finishedAt = (step) => log.findIndex((event) => event.type === "step-finished" && event.step === step);
      expect(log.filter(({ type, step }, index) => type === "attempt-started" && index > finishedAt(step))).toEqual([]);
      if (process.env.KUNAR_FAULTS) console.error(`Survived: ${struck.join(", ")}`);
    } catch (error) {
      const log = project.events(run).filter(({ event }) => event !== "checkpoint");
      console.error(
        `After ${struck.join(", ")}:`,
        log.map((event) => JSON.stringify(event)).join("\n"),
        saboteur.command?.output,
      );
      throw error;
    } finally {
      await project.remove();
    }
  }
}

test(
  `${count} faults leave the unbroken digests, and lose at most one checkpoint each`,
  async () => {
    const pick = picker(0);
    const deck = Array.from({ length: count }, (_, index) => ({
      name: kinds[index % kinds.length],
      place: pick(2 ** 30),
    }))
      .sort((a, b) => a.place - b.place)
      .map(({ name }) => name);
    const [local, cluster] = [localFaults, clusterFaults].map((faults) => deck.filter((name) => name in faults));
    const reference = new Project(files);
    const unbroken = reference
      .json("run", "toy.ts")
      .then(digestsOf)
      .finally(() => reference.remove());
    const address = await startServer();

    async function alone({ project }) {
      project.write({ "temporal.config.ts": configFile({ silenceSeconds: 4 }) });
      if (canFillDisk) onTestFinished(await useSmallDisk(project, 64));
    }
    function withTwoWorkers(saboteur) {
      saboteur.project.write({ "temporal.config.ts": configFile({ address, silenceSeconds: 4 }) });
      return saboteur.hire();
    }
    // Much of a fault is waiting, so several runs go side by side.
    const localLanes = count > 50 ? [1, 2] : [1];
    const outcomes = await Promise.allSettled([
      ...localLanes.map((stream) => sabotage(local, picker(stream), unbroken, alone)),
      sabotage(cluster, picker(3), unbroken, withTwoWorkers),
    ]);
    for (const { reason } of outcomes) if (reason) throw reason;
  },
  300_000 + 30_000 * count,
);
