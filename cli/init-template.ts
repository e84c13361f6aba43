// The text of the experiment that `init` writes.
import { trainingSchema } from "../plan/training.ts";
import { enoughPairs, type FoundCorpus } from "./init-corpora.ts";
import { printable } from "./printable.ts";

/** A corpus without paths comes from OPUS. */
export interface PlannedCorpus extends Pick<FoundCorpus, "source" | "target" | "choices" | "pairs" | "script"> {
  paths?: string[];
  /** The paths of the user's own dev and test sets. */
  dev?: string[];
  test?: string[];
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

/** Statements that read a corpus and split it into `data`. The user's own dev and test sets are not filtered. */
function splitStatements(
  corpus: PlannedCorpus,
  role: "child" | "parent",
  name: string,
  scheme: ReturnType<typeof schemeFor>,
): string[] {
  const variable = (word: string) => (role === "child" ? word.toLowerCase() : `parent${word}`);
  const romanised = (text: string) =>
    !scheme || corpus.script === "Latn"
      ? text
      : `transliterate(${text}${scheme === "shared" ? ', { scheme: "shared" }' : ""})`;
  const statements = [`const ${variable("Corpus")} = ${sourceCall(corpus, name)};`];
  const sides: string[] = [];
  for (const [side, word] of [
    ["dev", "Dev"],
    ["test", "Test"],
  ] as const) {
    const paths = corpus[side];
    if (paths) {
      statements.push(`const ${variable(word)} = ${sourceCall({ ...corpus, paths }, `${name}-${side}`)};`);
      sides.push(`${side}: ${romanised(`normalize(${variable(word)})`)}`);
    } else if (side === "dev" || role === "child") sides.push(`${side}: ${heldOutSize(corpus.pairs)}`);
  }
  const cleaned = romanised(`filter(normalize(${variable("Corpus")}))`);
  const split = `const ${variable("Data")} = split(${cleaned}, {`;
  const oneLine = `${split} ${sides.join(", ")} });`;
  return [...statements, ...(oneLine.length <= 118 ? [oneLine] : [split, ...sides.map((side) => `  ${side},`), "});"])];
}

export function experimentText(child: PlannedCorpus, parent: PlannedCorpus | undefined): string {
  const scheme = schemeFor(child, parent);
  const name = `${child.source}-${child.target}`;
  // The aligner holds its corpus in memory.
  const hasBaseline = child.pairs < enoughPairs;
  const comparison = (model: string) =>
    `return compare({ ${hasBaseline ? '"word-for-word": wordForWord(data), ' : ""}${model} }, data.test);`;
  const keeping = [
    "// New files change which sentences are drawn, and then scores cannot be compared with earlier ones. To hold the",
    `// first run's dev and test sentences, add to the options above: keep: ${literal(`${name}-1/split-${child.source}`)}`,
  ];
  const training = parent
    ? [
        "// The parent sees nothing of the corpus above, so new files there never retrain it. The child gets the letters",
        "// that it lacks, and `compare` sets aside any test sentence that the parent has seen.",
        ...splitStatements(parent, "parent", parent.source === child.source ? "parent-data" : parent.source, scheme),
        'const parent = train("parent", parentData, { maxSteps });',
        "",
        "// A child with few pairs also goes on training on its parent's.",
        'const child = train("child", data, { from: parent, maxSteps });',
        '// To see what the parent adds, also compare alone: train("alone", data, { maxSteps })',
        comparison("child"),
      ]
    : ['const model = train("model", data, { maxSteps });', comparison("model")];
  const body = [
    ...splitStatements(child, "child", child.source, scheme),
    ...(child.test ? [] : keeping),
    "",
    ...training,
  ];
  const steps = [
    "compare",
    "experiment",
    "filter",
    "normalize",
    parent && !parent.paths && "opus",
    "read",
    "split",
    "train",
    scheme && "transliterate",
    hasBaseline && "wordForWord",
  ];

  return `// Paths start at the folder that you run it from, which should be this one: kunar run experiment.ts
import { ${steps.filter(Boolean).join(", ")} } from "kunar";

// Training ends when the dev scores stop improving. For a quick trial, add --set maxSteps=100.
export default experiment(${literal(name)}, { maxSteps: ${trainingSchema.parse({}).maxSteps} }, ({ maxSteps }) => {
${body.map((line) => line && `  ${line}`).join("\n")}
});
`;
}
