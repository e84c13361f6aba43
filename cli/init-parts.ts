// Tells the files that the user has already set aside for dev and test from those to train on.
import { basename, dirname } from "node:path";
import type { SurveyedFile } from "./init-survey.ts";

export type Part = "train" | "dev" | "test";

const partNames: [Part, RegExp][] = [
  ["train", /^train(ing)?\d*$/],
  ["dev", /^(dev|val|valid|validation)\d*$/],
  ["test", /^(dev)?test\d*$/],
];

/** From a word of its name, as in "ur-en.test2016.ur", or else from its folder's name. */
function partOf({ path }: SurveyedFile): Part | undefined {
  const words = [...basename(path).split(/[._ -]/), basename(dirname(path))];
  return words.flatMap((word) => partNames.find(([, pattern]) => pattern.test(word.toLowerCase()))?.[0] ?? [])[0];
}

/** Without a file named for training, a "test.eaf" is more likely someone's trial. */
export function divideFiles(files: SurveyedFile[]): Record<Part, SurveyedFile[]> {
  const isDivided = files.some((file) => partOf(file) === "train");
  const inPart = (part: Part) => files.filter((file) => ((isDivided && partOf(file)) || "train") === part);
  return { train: inPart("train"), dev: inPart("dev"), test: inPart("test") };
}
