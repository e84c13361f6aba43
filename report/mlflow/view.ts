// What MLflow should show of a run. It follows from the store alone, times included, so sending it twice adds nothing.
import type { Validation } from "../../model/training/early-stopping.ts";
import type { LoggedEvent } from "../../store/run-log.ts";
import { type LoggedValidation, loggedValidations, storedValidations } from "../data/curves.ts";
import { lineageOf, modelsOf } from "../data/lineage.ts";
import type { RunRecord } from "../data/record.ts";
import { describeSettings, redactText } from "../data/redact.ts";
import { settingsOf } from "../data/settings.ts";
import { keyOf, storable } from "./limits.ts";
import { resultsOf } from "./results.ts";
import { type Subject, subjectsOf } from "./systems.ts";

export interface Metric {
  key: string;
  value: number;
  step: number;
  timestamp: number;
}

export interface RunView {
  /** Tells it from the other MLflow runs of the same Kunar run. */
  id: string;
  name: string;
  status: string;
  started: number;
  ended?: number;
  params: Record<string, string>;
  tags: Record<string, string>;
  /** Metrics that have one value. */
  scores: Metric[];
  /** `version` changes when the points do. A `whole` curve may begin before the points that were sent live. */
  curve?: { version: string; whole: boolean; points(): Promise<Metric[]> };
}

const statuses: Record<string, string> = {
  pending: "SCHEDULED",
  prepared: "SCHEDULED",
  paused: "SCHEDULED",
  running: "RUNNING",
  retrying: "RUNNING",
  completed: "FINISHED",
  failed: "FAILED",
};

const curveKeys: Record<Exclude<keyof Validation, "update"> | "bleu", string> = {
  bleu: "dev/bleu",
  chrf: "dev/chrf",
  perplexity: "dev/perplexity",
  accuracy: "dev/accuracy",
  trainingLoss: "train/loss",
  learningRate: "train/learning_rate",
  epoch: "train/epoch",
};

const mostStepOptions = 1000;

type Texts = [key: string, text: string | undefined][];

const textsOf = (entries: Texts) =>
  Object.fromEntries(entries.flatMap(([key, text]) => (text === undefined ? [] : [[key, storable(text)]])));

const paramsOf = (entries: Texts) => textsOf(entries.map(([name, text]) => [keyOf(name), text]));

const metricsOf = (values: [key: string, value: unknown][], timestamp: number, step = 0): Metric[] =>
  values.flatMap(([key, value]) => (Number.isFinite(value) ? [{ key, value: value as number, step, timestamp }] : []));

function lifeOf(state: string, started: number, last: number) {
  const status = statuses[state] ?? "KILLED";
  return { status, started, ended: status === "RUNNING" || status === "SCHEDULED" ? undefined : last };
}

interface Span {
  first: number;
  last: number;
  key?: string;
}

/** When each step was first and last heard of. Finding a finished step in the store again is no news. */
function spansOf(events: LoggedEvent[]): Map<string, Span> {
  const spans = new Map<string, Span>();
  for (const event of events) {
    if (!("step" in event)) continue;
    const [time, span] = [Date.parse(event.time), spans.get(event.step)];
    const key = event.type === "step-finished" ? event.key : undefined;
    if (key === undefined || key !== span?.key) spans.set(event.step, { first: span?.first ?? time, last: time, key });
  }
  return spans;
}

export function viewOf(record: RunRecord): { parent: RunView; children: RunView[] } {
  const spans = spansOf(record.events);
  const logged = loggedValidations(record.events);
  const children = subjectsOf(record.plan).flatMap((subject) => {
    const view = subject.training
      ? trainingView(record, subject, spans, logged.get(subject.training.name) ?? [])
      : systemView(record, subject, spans);
    return view ?? [];
  });
  return { parent: parentView(record, spans), children };
}

function parentView({ store, run, plan, events, status }: RunRecord, spans: Map<string, Span>): RunView {
  const started = Date.parse(events[0]?.time ?? run.submitted);
  const last = [...spans.values()].reduce((latest, span) => Math.max(latest, span.last), started);
  const options = plan.steps
    .filter(({ kind }) => kind !== "train")
    .flatMap(({ name, options }): Texts => {
      return Object.entries(describeSettings(store, options)).map(([option, text]) => [`${name}.${option}`, text]);
    });
  return {
    id: "run",
    name: run.id,
    ...lifeOf(status, started, last),
    params: paramsOf([
      ...Object.entries(describeSettings(store, run.parameters)),
      ...options.slice(0, mostStepOptions),
    ]),
    tags: textsOf([
      ["kunar.status", status],
      ["kunar.version", events.findLast((event) => event.type === "run-started")?.version],
    ]),
    scores: [],
  };
}

function trainingView(record: RunRecord, subject: Subject, spans: Map<string, Span>, logged: LoggedValidation[]) {
  const { store, plan, states, artifacts } = record;
  const training = subject.training!;
  const [span, artifact] = [spans.get(training.name), artifacts.get(training.name)];
  if (!span) return undefined;
  const { status, error } = states.get(training.name)!;
  const { settings, best, parameters, tokensPerSecond, hardware } =
    artifact?.summary ?? ({} as Record<string, unknown>);
  const options = settingsOf(training, settings as object | undefined);
  const { scores, signatures } = scoresOf(record, subject, spans);
  const facts = metricsOf(
    [
      ["best/update", (best as Validation | undefined)?.update],
      ["best/dev_chrf", (best as Validation | undefined)?.chrf],
      ["model/parameters", parameters],
      ["train/tokens_per_second", tokensPerSecond],
    ],
    span.last,
  );
  const points = async () => {
    const times = new Map(logged.map(({ update, time }) => [update, Date.parse(time)]));
    return (artifact ? await storedValidations(store, artifact) : logged).flatMap((validation) =>
      metricsOf(
        Object.entries(curveKeys).map(([field, key]) => [key, validation[field as keyof Validation]]),
        times.get(validation.update) ?? span.first,
        validation.update,
      ),
    );
  };
  return {
    id: subject.id,
    name: storable(subject.name),
    ...lifeOf(status, span.first, span.last),
    params: paramsOf([...Object.entries(describeSettings(store, options)), ["from", lineageOf(plan, training).parent]]),
    tags: textsOf([
      ["kunar.status", status],
      ["kunar.step", training.name],
      ["kunar.key", artifact?.key],
      ["kunar.hardware", hardware as string | undefined],
      ["kunar.error", status === "failed" ? redactText(store, error ?? "") : undefined],
      ...signatures,
    ]),
    scores: [...facts, ...scores],
    curve: { version: artifact?.key ?? logged.at(-1)?.time ?? "", whole: artifact !== undefined, points },
  } satisfies RunView;
}

function systemView(record: RunRecord, subject: Subject, spans: Map<string, Span>): RunView | undefined {
  const { scores, signatures } = scoresOf(record, subject, spans);
  if (scores.length === 0) return undefined;
  const { id, name, translators } = subject;
  const { kind, options, name: step } = translators[0]!;
  const models = translators.flatMap((translator) => modelsOf(record.plan, translator).map((model) => model.name));
  const described = describeSettings(record.store, {
    kind,
    ...options,
    models: models.length > 0 ? models : undefined,
  });
  const { timestamp } = scores[0]!;
  return {
    id,
    name: storable(name),
    ...lifeOf("completed", spans.get(step)?.first ?? timestamp, timestamp),
    params: paramsOf(Object.entries(described)),
    tags: textsOf([["kunar.status", "completed"], ...signatures]),
    scores,
  };
}

function scoresOf({ artifacts }: RunRecord, { entries }: Subject, spans: Map<string, Span>) {
  const scores = new Map<string, Metric>();
  const signatures: Texts = [];
  for (const { comparison, system } of entries) {
    const summary = artifacts.get(comparison.name)?.summary;
    if (!summary) continue;
    for (const { testSet, values, texts } of resultsOf(comparison.kind, summary, system)) {
      const keyed = <Value>([name, value]: [string, Value]): [string, Value] => [
        keyOf(comparison.name, testSet, name),
        value,
      ];
      for (const metric of metricsOf(values.map(keyed), spans.get(comparison.name)!.last))
        scores.set(metric.key, metric);
      signatures.push(...texts.map(keyed));
    }
  }
  return { scores: [...scores.values()], signatures };
}
