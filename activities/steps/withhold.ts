import { mapRows, textColumns } from "../../datasets/corpus.ts";
import { type Entry, readEntries } from "../../datasets/dictionary/entries.ts";
import { Glossary } from "../../evaluation/terms/glossary.ts";
import { keepOrDrop } from "./part-by-part.ts";
import { rememberLast } from "./remember.ts";

const rememberGlossary = rememberLast<Glossary<Entry>>();
const dropped = { reason: "withheld term" };

export const withholdStep = keepOrDrop<"withhold">(async ({ input, options: { reversed } }, part) => {
  const glossary = await rememberGlossary(
    `${input("dictionary")} ${reversed}`,
    async () => new Glossary(await readEntries(input("dictionary")), reversed),
  );
  return mapRows(part, textColumns, (row) => (glossary.onEitherSide(row).length > 0 ? dropped : "corpus"));
});
