// The README.md of an exported model.
import { countOf, formatCount } from "../../datasets/counts.ts";
import { encoderDepthOf, type StoredArchitecture } from "../../plan/architecture.ts";
import type { Side } from "../../plan/handles.ts";
import type { ExportSettings } from "../../plan/steps/export.ts";
import type { PublishedParent } from "../description-file.ts";
import type { ModelDescription } from "../saved-model.ts";
import type { DevScores } from "../training/validation.ts";

/** What is known of how a model came to be. */
export interface ModelHistory {
  name: string;
  /** What it and its ancestors trained on, the earliest first. */
  corpora: { name: string; pairs: number }[];
  /** It, or an ancestor, came as a folder without its training data. */
  incomplete: boolean;
  dev?: DevScores & { update: number };
}

interface CardFacts extends ExportSettings {
  description: ModelDescription;
  parameters: number;
  history: ModelHistory;
}

const asText = (text: string) => text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|#&~]/g, "\\$&");

function languageOf({ language }: Side): string {
  try {
    const name = new Intl.DisplayNames("en", { type: "language", fallback: "none" }).of(language);
    return asText(name ? `${name} (${language})` : language);
  } catch {
    return asText(language);
  }
}

const stagesOf = ({ pipeline }: Side) => pipeline.map(({ kind }) => asText(kind)).join(", then ") || "none";

const tagsOf = ({ tags }: Side) => (tags ? `| Tags, to choose with \`--tag\` | ${asText(tags.join(", "))} |\n` : "");

function trainingData({ corpora, incomplete }: ModelHistory, published?: PublishedParent): string {
  const lines = corpora.map(({ name, pairs }) => `- ${asText(name)}: ${countOf(pairs, "sentence pair")}`);
  if (published)
    lines.unshift(`- Unknown data: that of ${asText(published.name)}, and of any model that came as a folder.`);
  else if (incomplete)
    lines.push("- Unknown data: this model, or an ancestor, came as a folder without its training data.");
  return lines.join("\n");
}

function parentSection(published?: PublishedParent): string {
  if (!published) return "";
  return `## Published parent

This model is, or descends from, a model that others published. That model's licence applies to it, and may ask for
credit. It may have seen any public test set.

| | |
| --- | --- |
| Name | ${asText(published.name)} |
| Revision | ${asText(published.revision)} |
| Licence | ${asText(published.licence ?? "not stated in its files; ask its makers")} |

`;
}

function devScores({ dev }: ModelHistory): string {
  if (!dev) return "Not recorded: the model was not exported from the run that trained it.";
  return `| chrF | Perplexity | Accuracy | Update |
| --- | --- | --- | --- |
| ${dev.chrf.toFixed(1)} | ${dev.perplexity.toFixed(2)} | ${dev.accuracy.toFixed(1)}% | ${formatCount(dev.update)} |

These were measured in training, before export, with greedy search. The dev set chose this checkpoint, so expect lower
scores on other text.`;
}

function describeModel(shape: StoredArchitecture): string {
  const size = `${encoderDepthOf(shape)}+${shape.layers} layers of width ${shape.width}`;
  if (shape.architecture !== "lstm")
    return `Transformer with ${size}, ${countOf(shape.heads, "head")}, feed-forward ${shape.feedForward}`;
  const encoder = shape.bidirectional ? ", a bidirectional encoder" : "";
  return `LSTM with ${size}${encoder}, global attention, embeddings of size ${shape.embeddingSize}`;
}

export function modelCard({ description, parameters, history, precision, shortlist }: CardFacts): string {
  const { sides, architecture, vocabulary, published } = description;
  const [source, target] = [vocabulary.source.size, vocabulary.target.size].map(formatCount);
  return `# ${asText(history.name)}

Translates from ${languageOf(sides.source)} into ${languageOf(sides.target)}. ${published ? "Exported" : "Trained and exported"} with Kunar.

| | |
| --- | --- |
| Model | ${describeModel(architecture)} |
| Parameters | ${formatCount(parameters)}, in ${precision} |
| Vocabulary | ${vocabulary.shared ? `${source} shared pieces` : `${source} source and ${target} target pieces`} |
| Shortlist | ${shortlist ? "yes" : "no"} |
${tagsOf(sides.source)}| Steps applied to its input | ${stagesOf(sides.source)} |
| Steps that its output shows | ${stagesOf(sides.target)} |

${parentSection(published)}## Training data

${trainingData(history, published)}

The terms of that data may limit how the model may be used and shared.

## Dev scores

${devScores(history)}

## Use

It takes raw text. In this folder:

\`\`\`sh
kunar translate . < input.txt > output.txt
\`\`\`

\`\`\`js
import { loadTranslator } from 'kunar';

const translator = await loadTranslator('.');
console.log(await translator.translate('...'));
\`\`\`

A fluent translation can still be wrong, above all on text unlike the training data. Have a speaker check what matters.
`;
}
