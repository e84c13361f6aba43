export { chooseTerms, terminology, withhold } from "../steps/terminology.ts";
export { contrast, replaceTerms, type Twins, twins } from "../steps/varieties.ts";
