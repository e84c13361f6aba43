import { countRows, countRowsBefore } from "../../datasets/corpus.ts";
import { keepOrDrop } from "./part-by-part.ts";

const elsewhere = { reason: "other-stretch" };

export const alternateStep = keepOrDrop<"alternate">(async ({ options: { rows, share, half } }, part) => {
  const before = await countRowsBefore(part);
  return Array.from({ length: await countRows(part) }, (_, row) => {
    const stretch = Math.floor((before + row) / rows);
    const isFirsts = Math.ceil((stretch + 1) * share) > Math.ceil(stretch * share);
    return isFirsts === (half === "first") ? "corpus" : elsewhere;
  });
});
