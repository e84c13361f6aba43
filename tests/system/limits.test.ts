import { expect, test } from "vitest";
import { Store } from "../../store/store.ts";
import { withClient, workflowIdOf } from "../../workers/client.ts";
import { experimentFile, numberFiles, Project } from "../support/project.ts";

const validations = Number(process.env.KUNAR_VALIDATIONS ?? 100);

test(
  `${validations} validations add nothing to Temporal's history`,
  async () => {
    const project = Project.forThisTest({
      ...numberFiles("numbers", "hi", 100),
      "toy.ts": experimentFile(`
      const data = split(read("numbers", { source: "hi", target: "en" }), { dev: 1, test: 1 });
      train("model", data, { ...tiny, batchTokens: 32, maxSteps: ${validations}, validateEvery: 1, patience: 1e9 });`),
    });
    const { worker, steps } = await project.json("run", "toy.ts");
    expect(project.events("toy-1", { event: "validation" })).toHaveLength(validations);
    const { historyLength } = await withClient({ address: worker.address, namespace: "default" }, ({ workflow }) =>
      workflow.getHandle(workflowIdOf(new Store(project.home), "toy-1")).describe(),
    );
    expect(historyLength).toBeLessThan(10 * (steps.length + 2));
  },
  120_000 + 500 * validations,
);
