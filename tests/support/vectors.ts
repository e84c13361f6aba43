import { readVectorsStep } from "../../activities/steps/read-vectors.ts";
import { withVectors } from "../../model/vectors/tables.ts";
import { store } from "./files.ts";
import { runStep } from "./step.ts";

export const dot = (a, b) => a.reduce((sum, value, place) => sum + value * b[place], 0);
export const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));

/** Every vector of a table, by its key. */
export const tableOf = (folder, name = "tokens") =>
  withVectors(folder, (vectors) => new Map(vectors[name].keys.map((key) => [key, [...vectors[name].get(key)]])));

/** A step's result, with its `folder` and its `vectors`. */
export async function runVectorsStep(step, given) {
  const result = await runStep(step, given);
  const folder = result.output("vectors");
  return { ...result, folder, vectors: await tableOf(folder) };
}

export const readVec = (content, { name = "words.vec", limit = undefined } = {}) =>
  runVectorsStep(readVectorsStep, { options: { path: name, limit }, files: store({ [name]: content }) });

export const storeVectors = (entries) =>
  readVec([...entries].map(([token, vector]) => `${token} ${vector.join(" ")}\n`).join(""));
