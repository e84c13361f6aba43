import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "../../plan/errors.ts";
import { loadLexicons, saveLexicons } from "../segment/segmenter.ts";
import { parseModel, serializeModel } from "./model-file.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** If `shared`, both sides have the same ids, though a published model's cut text differently. They always have the same segmenter, or none. */
export interface Vocabulary {
  source: Tokenizer;
  target: Tokenizer;
  shared: boolean;
}

const modelPath = (folder: string, name: keyof Vocabulary | "shared-target") => join(folder, `${name}.model`);

export function saveVocabulary(folder: string, vocabulary: Vocabulary): void {
  mkdirSync(folder, { recursive: true });
  const { lexicons } = vocabulary.source.rules;
  if (lexicons) saveLexicons(folder, lexicons);
  if (vocabulary.shared) {
    writeFileSync(modelPath(folder, "shared"), serializeModel(vocabulary.source));
    if (vocabulary.target.rules.unigram)
      writeFileSync(modelPath(folder, "shared-target"), serializeModel(vocabulary.target));
    return;
  }
  rmSync(modelPath(folder, "shared"), { force: true });
  writeFileSync(modelPath(folder, "source"), serializeModel(vocabulary.source));
  writeFileSync(modelPath(folder, "target"), serializeModel(vocabulary.target));
}

export function loadVocabulary(folder: string): Vocabulary {
  const [shared, source, target] = (["shared", "source", "target"] as const).map((name) => {
    const path = modelPath(folder, name);
    return existsSync(path) ? loadTokenizer(path) : undefined;
  });
  if (shared?.rules.unigram) {
    return { source: shared, target: loadTokenizer(modelPath(folder, "shared-target")), shared: true };
  }
  if (shared) return { source: shared, target: shared, shared: true };
  if (source && target) return { source, target, shared: false };
  throw new UserError(`${folder} holds no vocabulary: expected shared.model, or source.model and target.model.`);
}

function loadTokenizer(path: string): Tokenizer {
  if (!existsSync(path)) throw new UserError(`${path} is missing. Copy the model's whole folder.`);
  const model = readFileSync(path);
  try {
    return parseModel(model, () => loadLexicons(dirname(path)));
  } catch (cause) {
    if (cause instanceof UserError) throw cause;
    throw new UserError(`${path} is damaged, or is not a vocabulary that Kunar wrote.`, { cause });
  }
}
