import type { TextStage } from "../plan/steps/text.ts";
import { compileNormalizer } from "./normalize/normalizer.ts";
import type { CompiledStage } from "./stage.ts";
import { compileTransliterator } from "./transliterate/transliterator.ts";

export function compileStage(stage: TextStage): CompiledStage {
  return stage.kind === "normalize" ? compileNormalizer(stage.language, stage.rules) : compileTransliterator(stage);
}

/** Turns original text into working text. */
export function compilePipeline(stages: readonly TextStage[]): (text: string) => string {
  const compiled = stages.map(compileStage);
  return (text) => compiled.reduce((working, stage) => stage.apply(working), text);
}
