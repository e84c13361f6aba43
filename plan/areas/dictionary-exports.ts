export { asPairs, dictionary, mergeDictionaries, pivot, singleSenses } from "../steps/dictionaries.ts";
export { coverage, induceDictionary } from "../steps/dictionary-and-text.ts";
