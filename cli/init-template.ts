// The text of the experiment that `init` writes.
import { trainingSchema } from "../plan/training.ts";
import type { FoundCorpus } from "./init-corpora.ts";
import { printable } from "./printable.ts";

/** A corpus without paths comes from OPUS. */
export interface PlannedCorpus extends Pick<FoundCorpus, "source" | "target" | "choices" | "pairs" | "script"> {
  paths?: string[];
}

const literal = (value: unknown) => printable(JSON.stringify(value));

function objectLiteral(fields: object): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `{ ${given.map(([name, value]) => `${name}: ${literal(value)}`).join(", ")} }`;
}

function sourceCall({ paths, source, target, choices }: PlannedCorpus, name: string): string {
  const options = objectLiteral({ name, source, target, ...choices });
  if (!paths) return `opus(${options})`;
  const list = paths.map(literal);
  if (list.length === 1) return `read(${list[0]}, ${options})`;
  if (list.join().length < 50) return `read([${list.join(", ")}], ${options})`;
  return `read(\n    [\n${list.map((path) => `      ${path},\n`).join("")}    ],\n    ${options},\n  )`;
}

/** A tenth, as a round number. Past a thousand sentences, scores gain little. */
export function heldOutSize(pairs: number): number {
  const tenth = Math.max(1, Math.floor(pairs / 10));
  const unit = 10 ** (String(tenth).length - 1);
  return Math.min(1000, tenth - (tenth % unit));
}

/** A parent helps most when related words look alike, which takes one script. */
export function schemeFor(child: PlannedCorpus, parent: PlannedCorpus | undefined): "shared" | "standard" | undefined {
  const scripts = [child.script, parent?.script];
  if (child.script === parent?.script || !scripts.every((script) => /^(Deva|Arab|Latn)$/.test(script ?? "")))
    return undefined;
  return scripts.includes("Latn") ? "standard" : "shared";
}

export function experimentText(child: PlannedCorpus, parent: PlannedCorpus | undefined): string {
  const scheme = schemeFor(child, parent);
  const prepared = (corpus: PlannedCorpus, variable: string) => {
    const cleaned = `filter(normalize(${variable}))`;
    if (!scheme || corpus.script === "Latn") return cleaned;
    return `transliterate(${cleaned}${scheme === "shared" ? ', { scheme: "shared" }' : ""})`;
  };
  const size = heldOutSize(child.pairs);
  const name = `${child.source}-${child.target}`;
  const training = parent
    ? `// The parent sees nothing of the corpus above, so new files there never retrain it. The child gets the letters
  // that it lacks, and \`compare\` sets aside any test sentence that the parent has seen.
  const parentCorpus = ${sourceCall(parent, parent.source === child.source ? "parent-data" : parent.source)};
  const parentData = split(${prepared(parent, "parentCorpus")}, { dev: ${heldOutSize(parent.pairs)} });
  const parent = train("parent", parentData, { maxSteps });

  const child = train("child", data, { from: parent, maxSteps });
  return compare({ child }, data.test);`
    : `const model = train("model", data, { maxSteps });
  return compare({ model }, data.test);`;
  const isRead = !parent || parent.paths;
  const steps = [
    "compare",
    "experiment",
    "filter",
    "normalize",
    !isRead && "opus",
    "read",
    "split",
    "train",
    scheme && "transliterate",
  ];

  return `// Paths start at the folder that you run it from, which should be this one: kunar run experiment.ts
import { ${steps.filter(Boolean).join(", ")} } from "kunar";

// Training ends when the dev scores stop improving. For a quick trial, add --set maxSteps=100.
export default experiment(${literal(name)}, { maxSteps: ${trainingSchema.parse({}).maxSteps} }, ({ maxSteps }) => {
  const corpus = ${sourceCall(child, child.source)};
  const data = split(${prepared(child, "corpus")}, { dev: ${size}, test: ${size} });

  ${training}
});
`;
}
