import { UserError } from "./errors.ts";
import { isKind, type OutputRef, type PlanStep } from "./plan.ts";
import { areDealtApart, type Route, routeFinder } from "./routes.ts";

const learners = ["subwords", "segmenter", "targetOnly", "wordVectors"];

const holdsOut = ({ step: { kind } }: Route[number]) => kind === "split" || kind === "exclude";

const mayShareRows = (a: Route, b: Route) =>
  a[0]!.step === b[0]!.step && a[0]!.output === b[0]!.output && !areDealtApart(a, b);

/** Refuses a vocabulary, segmenter or word vectors that are learnt from text out of which a test set is drawn later. */
export function checkVocabulariesAreUnseen(steps: readonly PlanStep[]): void {
  const routesTo = routeFinder(steps);

  /** The routes of these rows, as far back as nothing has been held out of them. */
  const wholeRoutesOf = (refs: OutputRef[] = []) =>
    refs.flatMap(routesTo).map((route) => route.slice(Math.max(0, route.findLastIndex(holdsOut))));

  const draws = steps.filter((step) => isKind(step, "split") && (step.options.test > 0 || step.options.keep));
  for (const { label, inputs } of steps.filter(({ kind }) => learners.includes(kind))) {
    const learnt = wholeRoutesOf(inputs.corpora);
    const split = draws.find((draw) =>
      wholeRoutesOf(draw.inputs.corpus).some((drawn) => learnt.some((route) => mayShareRows(route, drawn))),
    );
    if (!split) continue;
    throw new UserError(
      `${label}: it would learn from the test rows of "${split.label}". Give it the result of split().`,
    );
  }
}
