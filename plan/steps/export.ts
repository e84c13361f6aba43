import { z } from "zod";
import { addStep, labelOf, plannedStep } from "../builder.ts";
import { expectHandle, type Model, type System } from "../handles.ts";
import { parseOptions } from "../options.ts";
import { isKind, type PlanStep } from "../plan.ts";
import type { Training } from "../training.ts";
import { systemOfModels } from "./translate.ts";

export const exportSchema = z.strictObject({
  precision: z.enum(["fp32", "int8"]).default("fp32").describe("int8 is smaller and faster, and a little less exact"),
  shortlist: z.boolean().default(false).describe("Score only the pieces that the source makes likely"),
});

export type ExportSettings = z.output<typeof exportSchema>;

/** The rest is for the model card. */
export interface ExportOptions extends ExportSettings {
  name: string;
  /** One for each input of `seen`. */
  corpora: string[];
  /** How the training chose among the validations of `curve`. */
  stopOn?: Training["stopOn"];
}

/** What a model card calls the rows that this step gave. */
export function corpusNameOf({ kind, label }: PlanStep): string {
  const subject = label.slice(kind.length).trim();
  return kind === "load" ? `the data of ${subject}` : subject;
}

/** Writes the model as ONNX graphs, with all that translating needs. The result can be compared like any system. */
export function exportModel(model: Model, options?: z.input<typeof exportSchema>): System {
  const { name, ref, seen } = expectHandle("exportModel", model, "model");
  const settings = parseOptions(labelOf("export", name), exportSchema, options);
  const producer = plannedStep(ref.step);
  const stopOn = isKind(producer, "train") ? producer.options.stopOn : undefined;
  const corpora = seen.map(({ step }) => corpusNameOf(plannedStep(step)));
  const inputs = { model: [ref], seen, curve: stopOn ? [{ step: ref.step, output: "curve" }] : [] };
  const exported = addStep("export", name, { ...settings, name, corpora, stopOn }, inputs)("export");
  return systemOfModels(`${name}-${settings.precision}`, [{ ...model, ref: exported }]);
}
