// Follows rows back through a plan, for the checks that keep held-out rows unseen.
import { isSame } from "./handles.ts";
import { isKind, type OutputRef, type PlanStep, rowInputsOf } from "./plan.ts";

/** The outputs that some rows passed through, from their source on. */
export type Route = { step: PlanStep; output: string }[];

export function routeFinder(steps: readonly PlanStep[]): (ref: OutputRef) => Route[] {
  const byName = new Map(steps.map((step) => [step.name, step]));
  return function routesTo({ step: name, output }): Route[] {
    const step = byName.get(name)!;
    const earlier = step.kind === "split" && step.inputs[output]?.length ? step.inputs[output] : rowInputsOf(step);
    return (earlier.length > 0 ? earlier.flatMap(routesTo) : [[]]).map((route) => [...route, { step, output }]);
  };
}

/** Whether they take different halves of one `alternate`. */
export function areDealtApart(a: Route, b: Route): boolean {
  const dealsOn = (route: Route) =>
    route.flatMap(({ step }) => {
      if (!isKind(step, "alternate")) return [];
      const { half, ...how } = step.options;
      return { half, deal: [how, step.inputs] };
    });
  return dealsOn(a).some((own) => dealsOn(b).some(({ half, deal }) => half !== own.half && isSame(deal, own.deal)));
}
