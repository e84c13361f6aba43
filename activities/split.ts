import { formatCount } from "../datasets/counts.ts";
import { describeDropped, linkOutput, packOutput, tally } from "../datasets/divide.ts";
import { splitCorpus } from "../datasets/split.ts";
import type { Step } from "./step.ts";

export const splitStep: Step<"split"> = {
  async run(context) {
    const inputs = { corpus: context.input("corpus"), dev: context.inputs("dev")[0], test: context.inputs("test")[0] };
    const folders = await splitCorpus(context, inputs, context.options);
    for (const name of ["train", "dropped"] as const) linkOutput(folders, name, context.output(name));
    for (const name of ["dev", "test"] as const) await packOutput(folders, name, context.output(name));

    const counted = await tally(folders);
    const { train, dev, test } = counted.kept;
    const sizes = Object.entries({ train, dev, test }).map(([name, rows]) => `${formatCount(rows)} ${name}`);
    const { dropped, reasons } = counted;
    return { text: `${sizes.join(", ")}, ${describeDropped(counted)}`, train, dev, test, dropped, reasons };
  },
};
