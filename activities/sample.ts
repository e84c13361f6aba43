import { linkOutput, packOutput, summarizeKept } from "../datasets/divide.ts";
import { sampleCorpus } from "../datasets/sample.ts";
import type { Step } from "./step.ts";

export const sampleStep: Step<"sample"> = {
  async run(context) {
    const folders = await sampleCorpus(context, context.input("corpus"), context.options);
    await packOutput(folders, "corpus", context.output("corpus"));
    linkOutput(folders, "dropped", context.output("dropped"));
    return summarizeKept(folders);
  },
};
