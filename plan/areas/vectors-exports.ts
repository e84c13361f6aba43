export { mapVectors, readVectors, wordVectors } from "../steps/vectors.ts";
