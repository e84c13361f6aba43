export { segmenter } from "../steps/segmenter.ts";
