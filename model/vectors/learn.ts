import { UserError } from "../../plan/errors.ts";
import { seededRandom } from "../../tensor/random.ts";
import { Parameters } from "./parameters.ts";
import type { Pause } from "./pause.ts";
import { SkipGram, type SkipGramSettings } from "./skip-gram.ts";
import { indexAmong } from "./spelling.ts";
import type { Description, OpenVectors } from "./tables.ts";
import type { TokenStream } from "./token-stream.ts";

export interface LearningSettings extends SkipGramSettings, Description {
  epochs?: number;
  minCount: number;
  learningRate: number;
}

interface Surroundings {
  earlier?: OpenVectors;
  pause: Pause;
  onProgress?(share: number): void;
}

/** After the customary five passes, the vectors of a small text still all point one way. */
const ENOUGH_TOKENS = 10_000_000;
export const epochsFor = (tokens: number) => Math.min(50, Math.max(5, Math.ceil(ENOUGH_TOKENS / tokens)));

/** The numbers of the tokens that get a vector, the commonest first. */
function chooseTokens({ tokens, counts }: TokenStream, { minCount, unit }: LearningSettings, earlier?: OpenVectors) {
  const isKnown = (number: number) => earlier && indexAmong(earlier, tokens[number]!, unit) !== undefined;
  const chosen = [...counts.keys()].filter((number) => counts[number]! >= minCount || isKnown(number));
  if (tokens.length === 0)
    throw new UserError("there is no text to learn vectors from. Check the steps before this one.");
  if (chosen.length < 2) {
    throw new UserError(
      `fewer than two ${unit} occur ${minCount} times or more. Give more text, or lower "minCount". ` +
        'Text without spaces needs a "vocabulary".',
    );
  }
  return chosen.sort((a, b) => counts[b]! - counts[a]!);
}

export async function learnVectors(
  stream: TokenStream,
  folder: string,
  settings: LearningSettings,
  { earlier, pause, onProgress }: Surroundings,
) {
  const { unit, dimensions, ngrams, seed } = settings;
  const chosen = chooseTokens(stream, settings, earlier);
  const tokenOf = new Int32Array(stream.tokens.length).fill(-1);
  for (const [token, number] of chosen.entries()) tokenOf[number] = token;
  const counts = chosen.map((number) => stream.counts[number]!);
  const tokens = chosen.map((number) => stream.tokens[number]!);

  const parameters = new Parameters(tokens, { unit, dimensions, ngrams });
  parameters.randomize(seed);
  const continued = earlier && parameters.continueFrom(earlier);
  const skipGram = new SkipGram(parameters, counts, settings);
  const length = counts.reduce((sum, count) => sum + count, 0);
  const epochs = settings.epochs ?? epochsFor(length);
  let done = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const block of stream.shuffledBlocks(seededRandom(seed, 2, epoch))) {
      done += skipGram.learnBlock(block, tokenOf, settings.learningRate * (1 - done / (epochs * length)));
      onProgress?.(done / (epochs * length));
      await pause();
    }
    if (!tokens.every((_, token) => Number.isFinite(parameters.rows.dot(token, token)))) {
      throw new UserError(`the vectors grew without bound. Lower "learningRate" from ${settings.learningRate}.`);
    }
  }
  const carried = await parameters.save(folder, earlier);
  return { vectors: tokens.length, tokens: length, epochs, ngrams: parameters.ngrams, continued, carried };
}
