import { nameCorpus } from "../../datasets/rewrite.ts";
import { partByPart } from "./part-by-part.ts";

export const concatStep = partByPart<"concat">(
  ({ options }, part, path, input) => nameCorpus(part, options.names[input]!, path),
  { role: "corpora" },
);
