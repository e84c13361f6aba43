import { UserError } from "./errors.ts";
import { dependenciesOf, isKind, type OutputRef, type PlanStep } from "./plan.ts";
import { areDealtApart, type Route, routeFinder } from "./routes.ts";

const heldOutParts = ["dev", "test"] as const;

/** Two readings of the same files are one source, in whichever direction. */
function sourceOf([first]: Route): string {
  const { step, output } = first!;
  if (!isKind(step, "read")) return `${step.name} ${output}`;
  return JSON.stringify([step.options.paths, [step.options.source, step.options.target].sort()]);
}

/** Whether `route` leaves `other` at a split, or passes an `exclude` of rows that `other` comes from. */
function turnsAwayFrom(route: Route, other: Route): boolean {
  const isOnOther = (ref: OutputRef) =>
    other.some(({ step, output }) => step.name === ref.step && output === ref.output);
  return route.some(
    ({ step, output }) =>
      other.some((stop) => stop.step === step && stop.output !== output) ||
      (step.kind === "exclude" && step.inputs.heldOut!.some(isOnOther)),
  );
}

const mayShareRows = (a: Route, b: Route) =>
  sourceOf(a) === sourceOf(b) && !areDealtApart(a, b) && !turnsAwayFrom(a, b) && !turnsAwayFrom(b, a);

/** Refuses a dictionary that is induced from dev or test rows, whether they are set aside before or afterwards. */
export function checkDictionariesAreUnseen(steps: readonly PlanStep[]): void {
  const routesTo = routeFinder(steps);
  const heldOut = steps.flatMap((step) =>
    heldOutParts
      .filter((part) => isKind(step, "split") && (step.options[part] || step.options.keep || step.inputs[part]?.length))
      .flatMap((part) => routesTo({ step: step.name, output: part }).map((route) => ({ step, part, route }))),
  );

  for (const induction of steps.filter(({ kind }) => kind === "induce")) {
    const learnt = induction.inputs.pairs!.flatMap(routesTo);
    const refuse = (rows: string, remedy: string): never => {
      throw new UserError(`${induction.label}: it would learn from the ${rows}. ${remedy}`);
    };
    for (const { step, part, route: unseen } of heldOut) {
      // Splits side by side, as for several seeds, each have their own training part. The comparisons are checked below.
      const hasOwnSplit = (route: Route) =>
        route.some((stop) => stop.output === "train" && !unseen.some((other) => other.step === stop.step));
      if (!learnt.some((route) => mayShareRows(route, unseen) && !hasOwnSplit(route))) continue;
      refuse(`${part} rows of "${step.label}"`, "Give it the result of split(), or pass its pairs through exclude().");
    }

    const users = new Set([induction.name]);
    for (const step of steps) {
      if (!dependenciesOf(step).some((name) => users.has(name))) continue;
      users.add(step.name);
      const tests = step.inputs.tests?.flatMap(routesTo) ?? [];
      if (!tests.some((test) => learnt.some((route) => mayShareRows(route, test)))) continue;
      refuse(`test rows of "${step.label}"`, "Pass its pairs through exclude().");
    }
  }
}
