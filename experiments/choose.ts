// What the studies share: choosing some of their systems, and shortening their trainings.
import type { TrainSettings } from "kunar";

export type Limited = TrainSettings & { maxSteps: number };

/** `wanted` is "all", or names with commas between them. Only the chosen systems add steps to the plan. */
export function choose<Row>(rows: Record<string, () => Row>, wanted: string): Record<string, Row> {
  const all = Object.keys(rows);
  return Object.fromEntries(
    (wanted === "all" ? all : wanted.split(",")).map((name) => {
      if (!all.includes(name)) throw new Error(`there is no system "${name}". Choose from: ${all.join(", ")}.`);
      return [name, rows[name]!()];
    }),
  );
}

/** For a model that several systems build on, since a training's name can be used only once. */
export function once<Result>(make: () => Result): () => Result {
  let made: Result | undefined;
  return () => (made ??= make());
}

export const withEffort = <Settings extends Limited>(settings: Settings, effort: number): Settings => ({
  ...settings,
  maxSteps: Math.ceil(settings.maxSteps * effort),
});
