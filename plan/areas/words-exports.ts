export { segmenter } from "../steps/segmenter.ts";
export { targetOnly } from "../steps/subwords.ts";
