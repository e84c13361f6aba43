import { join } from "node:path";
import { countRows, readRows } from "../../datasets/corpus.ts";
import { countOf, formatCount } from "../../datasets/counts.ts";
import { learnVectors } from "../../model/vectors/learn.ts";
import { pauseFor } from "../../model/vectors/pause.ts";
import { wordsOf } from "../../model/vectors/spelling.ts";
import { type NgramLengths, type OpenVectors, withVectors } from "../../model/vectors/tables.ts";
import { TokenStream } from "../../model/vectors/token-stream.ts";
import { UserError } from "../../plan/errors.ts";
import { checkSameDimensions } from "../../plan/steps/vectors.ts";
import { END_ID, type Tokenizer } from "../../text/subwords/tokenizer.ts";
import { loadVocabulary } from "../../text/subwords/vocabulary.ts";
import type { Step, StepContext, StepSummary } from "../step.ts";

type Context = StepContext<"wordVectors">;
type Column = "source" | "target";

const USUAL_NGRAMS: NgramLengths = [3, 6];
/** Of the progress bar. */
const READING_SHARE = 0.05;

export const wordVectorsStep: Step<"wordVectors"> = {
  async run(context) {
    const [from] = context.inputs("from");
    const stream = new TokenStream(join(context.scratch, "tokens"));
    try {
      return await (from ? withVectors(from, (earlier) => learn(context, stream, earlier)) : learn(context, stream));
    } finally {
      stream.close();
    }
  },
};

async function learn(context: Context, stream: TokenStream, earlier?: OpenVectors): Promise<StepSummary> {
  const { options } = context;
  checkSameDimensions("", options.dimensions, earlier?.description.dimensions);
  const dimensions = options.dimensions ?? earlier!.description.dimensions;
  const lengths = options.ngrams ?? earlier?.description.ngrams;
  const ngrams = lengths === true ? USUAL_NGRAMS : lengths || undefined;
  const unit = context.inputs("vocabulary").length > 0 ? "pieces" : "words";

  const { rows, report } = await readTokens(context, stream);
  const onProgress = (share: number) => report(rows * (READING_SHARE + (1 - READING_SHARE) * share));
  const settings = { ...options, unit, dimensions, ngrams } as const;
  const surroundings = { earlier, pause: pauseFor(context.signal), onProgress };
  const counts = await learnVectors(stream, context.output("vectors"), settings, surroundings);

  const withNgrams = ngrams ? ` and ${countOf(counts.ngrams, "n-gram")}` : "";
  const text = [
    `${formatCount(counts.vectors)} ${unit}${withNgrams} in ${dimensions} dimensions`,
    `${countOf(counts.epochs, "epoch")} of ${countOf(counts.tokens, "token")}`,
    earlier && `${formatCount(counts.continued!)} continued`,
    counts.carried > 0 && `${formatCount(counts.carried)} more kept as they were`,
  ];
  return { text: text.filter(Boolean).join("; "), unit, dimensions, ...counts };
}

function piecesOf(tokenizer: Tokenizer): (text: string) => string[] {
  return (text) => (text === "" ? [] : [...tokenizer.encode(text), END_ID].map((id) => tokenizer.piece(id)));
}

async function readTokens({ inputs, options, signal, progress }: Context, stream: TokenStream) {
  const [vocabulary] = inputs("vocabulary").map(loadVocabulary);
  if (options.side === "both" && vocabulary && !vocabulary.shared && inputs("texts").length > 0) {
    throw new UserError('the vocabulary has two sides, so monolingual text needs "side" to be "source" or "target".');
  }
  const sides: Column[] = options.side === "both" ? ["source", "target"] : [options.side];
  const readings = [
    ...inputs("corpora").flatMap((folder) => sides.map((side) => ({ folder, column: side, side }))),
    ...inputs("texts").map((folder) => ({ folder, column: "source" as const, side: sides[0]! })),
  ];
  let [rows, read] = [0, 0];
  for (const { folder } of readings) rows += await countRows(folder);
  const report = (done: number) => progress({ done: Math.round(done), total: rows, unit: "rows" });
  for (const { folder, column, side } of readings) {
    const tokensOf = vocabulary ? piecesOf(vocabulary[side]) : wordsOf;
    for await (const batch of readRows(folder, [column])) {
      signal.throwIfAborted();
      for (const row of batch) stream.add(tokensOf(row[column]));
      read += batch.length;
      report(READING_SHARE * read);
    }
  }
  return { rows, report };
}
