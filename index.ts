export { loadTranslator } from "./model/translating/exported-translator.ts";
export type { Translation } from "./model/translating/translate.ts";
export type { Translator, TranslatorOptions } from "./model/translating/translator.ts";
export { type Experiment, experiment } from "./plan/experiment.ts";
export type {
  Comparison,
  Corpus,
  Dictionary,
  Documents,
  Model,
  Segmenter,
  Splits,
  System,
  Text,
  Translations,
  Vectors,
  Vocabulary,
} from "./plan/handles.ts";
export { presets } from "./plan/presets.ts";
export { backTranslate } from "./plan/steps/back-translate.ts";
export { languageModel, outputOf, wordForWord } from "./plan/steps/baselines.ts";
export { asPairs, dictionary, mergeDictionaries, pivot, singleSenses } from "./plan/steps/dictionaries.ts";
export { coverage, induceDictionary } from "./plan/steps/dictionary-and-text.ts";
export { align, alternate, asDocuments, documents } from "./plan/steps/documents.ts";
export { compare } from "./plan/steps/evaluate.ts";
export { exportModel } from "./plan/steps/export.ts";
export { type FilterRow, filter } from "./plan/steps/filter.ts";
export { overlap, sharingWords } from "./plan/steps/loanwords.ts";
export { opus } from "./plan/steps/opus.ts";
export { pretrain } from "./plan/steps/pretrain.ts";
export { pretrained } from "./plan/steps/pretrained.ts";
export { mixedFineTune, trainWithBackTranslation } from "./plan/steps/recipes.ts";
export { reverse } from "./plan/steps/reverse.ts";
export { segmenter } from "./plan/steps/segmenter.ts";
export { concat, exclude, sample, split } from "./plan/steps/select.ts";
export { model, pairs, read } from "./plan/steps/sources.ts";
export { subwords, targetOnly } from "./plan/steps/subwords.ts";
export { tag } from "./plan/steps/tag.ts";
export { chooseTerms, terminology, withhold } from "./plan/steps/terminology.ts";
export { normalize, transliterate } from "./plan/steps/text.ts";
export { type TrainSettings, train } from "./plan/steps/train.ts";
export { ensemble, translate } from "./plan/steps/translate.ts";
export { contrast, replaceTerms, type Twins, twins } from "./plan/steps/varieties.ts";
export { mapVectors, readVectors, wordVectors } from "./plan/steps/vectors.ts";
export { type Config, defineConfig } from "./workers/config.ts";
