import { UserError } from "./errors.ts";
import { isKind, type OutputRef, type PlanStep } from "./plan.ts";

/** Refuses a vocabulary or segmenter that is learnt from text out of which a test set is drawn later. */
export function checkVocabulariesAreUnseen(steps: readonly PlanStep[]): void {
  const byName = new Map(steps.map((step) => [step.name, step]));

  /** The sources of these rows, as far back as nothing has been held out of them. */
  const wholeSourcesOf = (refs: OutputRef[] = []): string[] =>
    refs.flatMap(({ step: name, output }) => {
      const { kind, inputs } = byName.get(name)!;
      const earlier = kind === "split" || kind === "exclude" ? undefined : (inputs.corpus ?? inputs.corpora);
      return earlier ? wholeSourcesOf(earlier) : `${name} ${output}`;
    });

  const draws = steps.filter((step) => isKind(step, "split") && (step.options.test > 0 || step.options.keep));
  for (const { label, inputs } of steps.filter(({ kind }) => ["subwords", "segmenter", "targetOnly"].includes(kind))) {
    const learntFrom = wholeSourcesOf(inputs.corpora);
    const split = draws.find((draw) =>
      wholeSourcesOf(draw.inputs.corpus).some((source) => learntFrom.includes(source)),
    );
    if (!split) continue;
    throw new UserError(
      `${label}: it would learn from the test rows of "${split.label}". Give it the result of split().`,
    );
  }
}
