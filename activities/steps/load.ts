import { linkSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { linkParts } from "../../datasets/corpus.ts";
import { incompleteFile } from "../../evaluation/leaks.ts";
import type { Step } from "../step.ts";

/** The files were chosen at submission, and each one's name but the mark's starts with its output. */
export const loadStep: Step<"load"> = {
  async run({ files, output }) {
    const filesOf = (name: string) => files.filter((file) => file.name.startsWith(`${name}/`));
    for (const name of ["model", "optimizer"]) {
      for (const file of filesOf(name)) {
        const destination = join(output(name), file.name.slice(name.length));
        mkdirSync(dirname(destination), { recursive: true });
        linkSync(file.path, destination);
      }
    }
    const mark = files.find(({ name }) => name === incompleteFile);
    if (mark) linkSync(mark.path, join(output("seen"), incompleteFile));
    const seen = filesOf("seen").map(({ path }) => path);
    linkParts(seen, output("seen"));
    return { text: seen.length > 0 ? "a finished model, with its training data" : "a saved model" };
  },
};
