import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { countOf } from "../datasets/counts.ts";
import { exportVecFile } from "../model/vectors/vec-export.ts";
import { isUserError, UserError } from "../plan/errors.ts";
import { stepKinds } from "../plan/kinds.ts";
import { outputFolder } from "../store/artifacts.ts";
import { findStep, finishedArtifact } from "../store/finished-step.ts";
import { findRun, type StepOutline } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { type OutputOptions, printResult } from "./output.ts";

export const isVecFile = (path: string) => /\.vec(\.gz)?$/i.test(path);

const givesVectors = ({ kind }: StepOutline) => stepKinds[kind].outputs.includes("vectors");

function findVectors(store: Store, reference: string) {
  const [runName, step, ...rest] = reference.split("/");
  if (!runName || !step || rest.length > 0) throw new UserError(`"${reference}" is not RUN/STEP.`);
  const run = findRun(store, runName);
  return { run: run.id, step: findStep(run, step, "word vectors", givesVectors).name };
}

export function namesVectors(store: Store, reference: string): boolean {
  try {
    return !existsSync(reference) && Boolean(findVectors(store, reference));
  } catch (error) {
    if (isUserError(error)) return false;
    throw error;
  }
}

export async function exportVectors(store: Store, reference: string, file: string, output: OutputOptions) {
  const { run, step } = findVectors(store, reference);
  if (!isVecFile(file)) throw new UserError(`${reference} is word vectors. Give a file that ends in .vec or .vec.gz.`);
  if (existsSync(file)) throw new UserError(`${file} exists. Remove it, or choose another name.`);
  const result = await exportVecFile(outputFolder(store, finishedArtifact(store, run, step).key, "vectors"), file);
  const leftOut = result.leftOut > 0 ? `; ${countOf(result.leftOut, "token")} with white space left out` : "";
  printResult(output, { file: resolve(file), ...result }, () => [
    `Exported ${reference} to ${file}: ${countOf(result.vectors, "vector")} of ${result.dimensions} dimensions${leftOut}.`,
  ]);
}
