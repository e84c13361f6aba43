import { mapRows, readTexts, textColumns } from "../../datasets/corpus.ts";
import { HeldOut } from "../../datasets/held-out/held-out.ts";
import { withTheirSentences } from "../../datasets/held-out/sentences.ts";
import { keepOrDrop } from "./part-by-part.ts";
import { rememberLast } from "./remember.ts";

const rememberHeldOut = rememberLast<HeldOut>();
const dropped = { reason: "held-out" };

export const excludeStep = keepOrDrop<"exclude">(async ({ inputs, options: { bySentence } }, part) => {
  const heldOut = await rememberHeldOut([bySentence, ...inputs("heldOut")].join(), async () => {
    const rows = await readTexts(inputs("heldOut"));
    return new HeldOut(bySentence ? withTheirSentences(rows) : rows);
  });
  return mapRows(part, textColumns, (row) => (heldOut.isRepeatedBy(row) ? dropped : "corpus"));
});
