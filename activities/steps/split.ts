import { listParts } from "../../datasets/corpus.ts";
import { countOf, formatCount } from "../../datasets/counts.ts";
import { describeDropped, dividePart, linkOutput, packOutput, tally } from "../../datasets/divide.ts";
import { loadNote, saveNote } from "../../datasets/notes.ts";
import { surveyPart } from "../../datasets/split/groups.ts";
import { type Choice, chooseRows, needsSurveys, type SplitInputs, SplitJudge } from "../../datasets/split/split.ts";
import { UserError } from "../../plan/errors.ts";
import type { Step, StepContext } from "../step.ts";
import { rememberLast } from "./remember.ts";

const sides = ["dev", "test"] as const;
const rememberJudge = rememberLast<SplitJudge>();

function layOut({ input, inputs: inRole, files, options }: StepContext<"split">) {
  const [dev, test] = sides.map((side) => inRole(side).map(listParts)[0]);
  const earlier = (side: string) => files.filter(({ name }) => name.startsWith(`${side}/`)).map(({ path }) => path);
  const inputs: SplitInputs = {
    corpus: listParts(input("corpus")),
    own: { dev, test },
    earlier: options.keep === undefined ? undefined : { dev: earlier("dev"), test: earlier("test") },
  };
  const ownParts = sides.flatMap((side) => (inputs.own[side] ?? []).map((path) => ({ path, side })));
  return { inputs, ownParts, surveys: needsSurveys(inputs, options) ? inputs.corpus.length : 0 };
}

/** Surveys each part if need be, chooses the held-out rows, and divides each part, the user's own last. */
export const splitStep: Step<"split"> = {
  async countShards(context) {
    const { inputs, ownParts, surveys } = layOut(context);
    return [surveys, 1, inputs.corpus.length + ownParts.length];
  },

  async runShard(context, shard, folder, earlier) {
    const { options } = context;
    const { inputs, ownParts, surveys } = layOut(context);
    if (shard < surveys) return surveyPart(inputs.corpus[shard]!, options.seed, options.from, folder);
    if (shard === surveys) return saveNote(folder, "choice", await chooseRows(inputs, options, earlier));

    const chosen = earlier.at(-1)!;
    const judge = await rememberJudge(chosen, () => new SplitJudge(loadNote(chosen, "choice"), options.by));
    const index = shard - earlier.length;
    const part = inputs.corpus[index];
    if (part) return dividePart(part, await judge.ofCorpus(part, index), folder);
    const { path, side } = ownParts[index - inputs.corpus.length]!;
    await dividePart(path, await judge.ofOwn(path, side), folder);
  },

  async finish(context, folders) {
    const [chosen, ...divided] = folders.slice(layOut(context).surveys);
    const { kept, ...details } = tally(divided);
    const { train, dev, test } = kept;
    if (train === 0) {
      throw new UserError("no rows are left to train on: the rest all repeat a dev or test sentence. Hold out less.");
    }
    for (const name of ["train", "dropped"] as const) linkOutput(divided, name, context.output(name));
    for (const name of sides) await packOutput(divided, name, context.output(name));

    const { lost } = loadNote<Choice>(chosen!, "choice");
    const sizes = Object.entries({ train, dev, test }).map(([name, rows]) => `${formatCount(rows)} ${name}`);
    const loss = lost > 0 ? `; ${countOf(lost, "earlier dev or test row")} no longer found` : "";
    return { text: `${sizes.join(", ")}, ${describeDropped(details)}${loss}`, train, dev, test, lost, ...details };
  },
};
