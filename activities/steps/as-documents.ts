import { readRows } from "../../datasets/corpus.ts";
import { countOf } from "../../datasets/counts.ts";
import { type DocumentPair, writeDocuments } from "../../datasets/documents/document-pairs.ts";
import { mostCharacters, tooMuchText } from "../../datasets/documents/document-text.ts";
import { groupBy } from "../../datasets/group-by.ts";
import { joinSentences } from "../../text/sentences/paragraphs.ts";
import type { Step } from "../step.ts";

const runningText = (texts: string[]) =>
  joinSentences(texts.map((text) => text.replace(/\s+/g, " ").trim()).filter(Boolean));

export const asDocumentsStep: Step<"asDocuments"> = {
  async run({ input, output, options }) {
    const rows = [];
    let [characters, loose] = [0, 0];
    for await (const batch of readRows(input("corpus"), ["originalSource", "originalTarget", "origin", "document"])) {
      for (const row of batch) characters += row.originalSource.length + row.originalTarget.length;
      if (characters > mostCharacters) throw tooMuchText("the rows have");
      rows.push(...batch);
    }
    const groups = groupBy(rows, ({ document }) => document ?? `stretch ${Math.floor(loose++ / options.rows) + 1}`);
    const pairs = [...groups].map(([document, members]): DocumentPair => {
      const origin = `text from ${members[0]!.origin}`;
      const source = runningText(members.map((row) => row.originalSource));
      return {
        document,
        source,
        target: runningText(members.map((row) => row.originalTarget)),
        origin,
        targetOrigin: origin,
      };
    });
    await writeDocuments(output("documents"), pairs);
    return {
      text: `${countOf(pairs.length, "document pair")} from ${countOf(rows.length, "row")}`,
      documents: pairs.length,
    };
  },
};
