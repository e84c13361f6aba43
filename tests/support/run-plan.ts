// Runs an experiment's steps in this process, one after another. It suits those that read no files.
import { experiment } from "kunar";
import { importStep } from "../../activities/registry.ts";
import { runStep } from "./step.ts";
import { device } from "./tiny-model.ts";

/** `body`'s result comes back as `handles`. */
export async function runPlan(body) {
  let handles = {};
  const plan = experiment("trial", () => {
    handles = body();
  }).plan();
  const results = new Map();
  const folderOf = ({ step, output }) => results.get(step).output(output);

  /** Also runs a finished step again, with other parts of its context. */
  async function run(name, context = {}) {
    const { kind, options, inputs } = plan.steps.find((step) => step.name === name);
    const folders = Object.fromEntries(Object.entries(inputs).map(([role, refs]) => [role, refs.map(folderOf)]));
    return runStep(await importStep(kind), {
      options: JSON.parse(JSON.stringify(options)),
      inputs: folders,
      device,
      ...context,
    });
  }
  for (const { name } of plan.steps) results.set(name, await run(name));
  return { plan, handles, run, resultOf: (name) => results.get(name), folderOf: ({ ref }) => folderOf(ref) };
}
