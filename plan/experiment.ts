import { collectSteps } from "./builder.ts";
import { checkDictionariesAreUnseen } from "./dictionary-leaks.ts";
import { UserError } from "./errors.ts";
import { parseName, suggest } from "./options.ts";
import type { ParameterValue, Plan } from "./plan.ts";
import { checkVocabulariesAreUnseen } from "./vocabulary-leaks.ts";

/** A parameter's default, or a list of its choices of which the first is the default. */
type Declared = ParameterValue | readonly [ParameterValue, ...ParameterValue[]];

type Widened<Value> = Value extends string ? string : Value extends number ? number : boolean;

type ParameterValues<Declarations> = {
  [Name in keyof Declarations]: Declarations[Name] extends readonly (infer Choice)[]
    ? Choice
    : Widened<Declarations[Name]>;
};

export interface Experiment {
  type: "experiment";
  name: string;
  /** Checks the whole experiment and returns its plan. `settings` are the values of `--set`, as typed. */
  plan(settings?: Record<string, string>): Plan;
}

/** Names an experiment, which a file exports as its default. `--set` changes its parameters. */
export function experiment(name: string, body: () => unknown): Experiment;
export function experiment<const Declarations extends Record<string, Declared>>(
  name: string,
  parameters: Declarations,
  body: (parameters: ParameterValues<Declarations>) => unknown,
): Experiment;
export function experiment(name: string, ...rest: unknown[]): Experiment {
  const where = `experiment ${parseName("experiment", name)}`;
  const body = rest.at(-1);
  const declarations = (rest.length > 1 ? rest[0] : {}) as Record<string, Declared>;
  if (typeof body !== "function") throw new UserError(`${where}: the last argument must be a function.`);
  return {
    type: "experiment",
    name,
    plan(settings = {}) {
      const parameters = resolveParameters(where, declarations, settings);
      const steps = collectSteps(() => {
        const result: unknown = body(parameters);
        if (!(result instanceof Promise)) return;
        result.catch(() => {});
        throw new UserError(`${where}: its function cannot be async. Await what you need before experiment().`);
      });
      if (steps.length === 0) throw new UserError(`${where} has no steps.`);
      checkDictionariesAreUnseen(steps);
      checkVocabulariesAreUnseen(steps);
      return { experiment: name, parameters, steps };
    },
  };
}

function resolveParameters(where: string, declarations: Record<string, Declared>, settings: Record<string, string>) {
  const names = Object.keys(declarations);
  const unknown = Object.keys(settings).find((name) => !names.includes(name));
  if (unknown !== undefined) throw new UserError(`${where} has no parameter "${unknown}". ${suggest(unknown, names)}`);
  return Object.fromEntries(
    Object.entries(declarations).map(([name, declared]) => [name, resolveParameter(name, declared, settings[name])]),
  );
}

function resolveParameter(name: string, declared: Declared, text: string | undefined): ParameterValue {
  if (text === undefined) return typeof declared === "object" ? declared[0] : declared;
  if (typeof declared === "string") return text;
  if (typeof declared === "number") {
    if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
    throw new UserError(`--set ${name}=${text}: expected a number.`);
  }
  const choices: readonly ParameterValue[] = typeof declared === "boolean" ? [true, false] : declared;
  const choice = choices.find((value) => String(value) === text);
  if (choice === undefined) throw new UserError(`--set ${name}=${text}: choose from ${choices.join(", ")}.`);
  return choice;
}
