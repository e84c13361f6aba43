import type { z } from "zod";
import { UserError } from "../../plan/errors.ts";
import { parseOptions } from "../../plan/options.ts";
import { translateSchema } from "../../plan/steps/translate.ts";
import type { ModelDescription } from "../saved-model.ts";
import { leadingTagsOf, prepareSource } from "./prepare.ts";
import type { Searcher } from "./searcher.ts";
import { type Translation, type TranslationControl, translateTexts } from "./translate.ts";

export type TranslatorOptions = z.input<typeof translateSchema> & Pick<TranslationControl, "signal" | "onProgress">;

/** Takes raw text. Calls take turns. */
export interface Translator {
  /** The codes of the languages that it translates from and into. */
  readonly languages: { source: string; target: string };
  /** Those that it takes as the option `tag`, or at the start of a text. */
  readonly tags: readonly string[];
  translate(text: string, options?: TranslatorOptions): Promise<string>;
  /** One line for each text. */
  translate(texts: readonly string[], options?: TranslatorOptions): Promise<string[]>;
  /** Up to `nBest` scored translations of each text. */
  candidates(texts: readonly string[], options?: TranslatorOptions): Promise<Translation[][]>;
  /** Gives back its memory, once the calls already made have ended. */
  free(): Promise<void>;
}

/** Models learn from sentences, and leave out much of a longer paragraph. */
const SPLIT_OVER = 64;

export function translatorOf(description: ModelDescription, searcher: Searcher, free: () => void): Translator {
  const { vocabulary, sides } = description;
  const tags = leadingTagsOf(description);
  const prepare = prepareSource(description);
  let turn: Promise<unknown> = Promise.resolve();
  let freed: Promise<void> | undefined;

  const candidates: Translator["candidates"] = async (texts, { signal, onProgress, ...given } = {}) => {
    if (freed) throw new UserError("This translator has been freed. Load the model again.");
    if (!Array.isArray(texts) || !texts.every((text) => typeof text === "string")) {
      throw new UserError("translate: expected a list of strings.");
    }
    const { splitOver = SPLIT_OVER, ...options } = parseOptions("translate", translateSchema, given);
    const { tag } = options;
    const control = { ...options, splitOver, signal, onProgress, leadingTags: tag ? vocabulary.source.tags : tags };
    const working = texts.map((text) => prepare(text, tag));
    const result = turn.then(() => translateTexts(searcher, vocabulary, working, control));
    turn = result.catch(() => {});
    return result;
  };
  async function translate(texts: string | readonly string[], options?: TranslatorOptions) {
    const lines = (await candidates(typeof texts === "string" ? [texts] : texts, options)).map(([best]) => best!.text);
    return typeof texts === "string" ? lines[0] : lines;
  }
  return {
    languages: { source: sides.source.language, target: sides.target.language },
    tags,
    candidates,
    translate: translate as Translator["translate"],
    free: () => (freed ??= turn.then(free)),
  };
}
