// What two runs were asked to do differently.
import { countOf } from "../../datasets/counts.ts";
import type { PlanStep } from "../../plan/plan.ts";
import { canonicalJson } from "../../store/digest.ts";
import type { RunRecord } from "./record.ts";
import { describeSettings } from "./redact.ts";
import { settingsOf } from "./settings.ts";

export type Both<Value> = [first: Value, second: Value];

export interface Difference {
  name: string;
  /** Undefined where it is not set. */
  values: Both<string | undefined>;
}

export interface Differences {
  /** The parameters, and then the steps that have one name in both runs. None is empty. */
  groups: { title: string; differences: Difference[] }[];
  /** The labels of the steps that only one run has. */
  alone: Both<string[]>;
}

const filesListed = 8;

export const eachOf = <From, To>([first, second]: Both<From>, change: (value: From) => To): Both<To> => [
  change(first),
  change(second),
];

/** Values are compared whole, and only then shortened or hidden. */
function differing(records: Both<RunRecord>, settings: Both<Record<string, unknown>>): Difference[] {
  const [first, second] = settings;
  return Object.keys({ ...first, ...second })
    .filter((name) => canonicalJson(first[name]) !== canonicalJson(second[name]))
    .flatMap((name): Difference[] => {
      const values = eachOf(settings, (own) => own[name]);
      if (values.every((value) => value?.constructor === Object)) {
        const inner = differing(records, values as Both<Record<string, unknown>>);
        return inner.map((difference) => ({ ...difference, name: `${name}.${difference.name}` }));
      }
      const shown = eachOf(values, (value) => describeSettings(records[0].store, { [name]: value })[name]);
      return [{ name, values: shown[0] === shown[1] ? [shown[0], `${shown[1]} (not the same)`] : shown }];
    });
}

function stepDifferences(records: Both<RunRecord>, steps: Both<PlanStep>): Difference[] {
  const used = eachOf(records, ({ artifacts }) => artifacts.get(steps[0].name)?.summary.settings as object | undefined);
  // What was sized from the data is known only once a training has finished.
  const [first, second] = used.every(Boolean) ? used : [];
  const options = differing(records, [
    { kind: steps[0].kind, ...settingsOf(steps[0], first) },
    { kind: steps[1].kind, ...settingsOf(steps[1], second) },
  ]);
  // A comparison's inputs only repeat its options.
  const inputsOf = ({ kind, inputs }: PlanStep) =>
    Object.entries(kind === "compare" ? {} : inputs).map(([role, refs]) => [
      `input ${role}`,
      [...new Set(refs.map(({ step }) => step))].join(", ") || undefined,
    ]);
  const filesOf = ({ files = [] }: PlanStep) => files.map(({ name, digest }) => [`file ${name}`, digest.slice(0, 12)]);
  const [inputs, files] = eachOf([inputsOf, filesOf], (entriesOf) =>
    differing(
      records,
      eachOf(steps, (step) => Object.fromEntries(entriesOf(step))),
    ),
  );
  const unlisted = files.length - filesListed;
  const rest: Difference[] = unlisted > 0 ? [{ name: countOf(unlisted, "more file"), values: ["…", "…"] }] : [];
  return [...options, ...inputs, ...files.slice(0, filesListed), ...rest];
}

export function differencesOf(records: Both<RunRecord>): Differences {
  const [first, second] = eachOf(records, ({ plan }) => new Map(plan.steps.map((step) => [step.name, step])));
  const shared = [...first.values()].filter(({ name }) => second.has(name));
  const groups = [
    {
      title: "parameters",
      differences: differing(
        records,
        eachOf(records, ({ run }) => run.parameters),
      ),
    },
    ...shared.map((step) => ({
      title: step.label,
      differences: stepDifferences(records, [step, second.get(step.name)!]),
    })),
  ];
  return {
    groups: groups.filter(({ differences }) => differences.length > 0),
    alone: eachOf(records, ({ plan }) =>
      plan.steps.filter(({ name }) => !first.has(name) || !second.has(name)).map(({ label }) => label),
    ),
  };
}
