import { z } from "zod";
import { addStep, labelOf, plannedStep } from "../builder.ts";
import { UserError } from "../errors.ts";
import type { Comparison, Corpus } from "../handles.ts";
import { parseOptions, suggest } from "../options.ts";
import type { OutputRef } from "../plan.ts";
import { type NamedSystems, planTrial, type TrialOptions, translationsOf, trialSchema, type Writer } from "./trial.ts";

export const compareSchema = z.strictObject({
  ...trialSchema.shape,
  lowercase: z.boolean().default(false).describe("Score without regard to case"),
  curve: z
    .union([z.boolean(), z.record(z.string(), z.array(z.string()).min(1))], "give true, or lists of systems by name")
    .optional()
    .describe("Draw score against training size in the report: of all systems, or of those on each named line"),
});

export interface CompareOptions extends TrialOptions {
  lowercase: boolean;
  /** The systems that write lower case, if case counts. */
  lowercased?: string[];
  /** The systems that are, or descend from, published models. Filled in at submission. */
  published?: { system: string; parents: string[] }[];
  /** The systems on each line of the curve by training size. */
  curve?: Record<string, string[]>;
}

/** Scores systems against the original references of one test set, or of several named ones. */
export function compare(
  systems: NamedSystems,
  tests: Corpus | Record<string, Corpus>,
  options?: z.input<typeof compareSchema>,
): Comparison {
  const { name = "", lowercase, note, curve, ...search } = parseOptions("compare", compareSchema, options);
  const where = labelOf("compare", name);
  const trial = planTrial(where, systems, tests, search);
  const settings = {
    ...trial.options,
    lowercase,
    note,
    lowercased: lowercase ? undefined : trial.namesOfThose(writesLowerCase),
    ...(curve && { curve: linesOf(where, curve, trial.options, trial.inputs.translations) }),
  };
  return { type: "comparison", ref: addStep("compare", name, settings, trial.inputs)("scores") };
}

function linesOf(
  where: string,
  curve: true | Record<string, string[]>,
  trial: TrialOptions,
  translations: OutputRef[],
) {
  const lines = curve === true ? { "": trial.systems } : curve;
  for (const system of Object.values(lines).flat()) {
    if (!trial.systems.includes(system)) {
      throw new UserError(`${where}: "curve" names ${system}, which is no system. ${suggest(system, trial.systems)}`);
    }
    const model = plannedStep(translationsOf(system, trial, translations)[0]!.step).inputs.model?.[0];
    if (model && plannedStep(model.step).kind === "train") continue;
    throw new UserError(
      `${where}: ${system} is not a model that this experiment trains, so it has no training size. ` +
        'Name those that have, as in curve: { ours: ["small", "large"] }.',
    );
  }
  return lines;
}

export function writesLowerCase({ targetPipeline = [] }: Writer): boolean {
  return targetPipeline.some((stage) => stage.kind === "normalize" && stage.rules.includes("lowercase"));
}
