import { countOf } from "../../datasets/counts.ts";
import { type DocumentPair, writeDocuments } from "../../datasets/documents/document-pairs.ts";
import { mostCharacters, readDocumentText, tooMuchText } from "../../datasets/documents/document-text.ts";
import { documentNames } from "../../datasets/documents/find-documents.ts";
import type { Step } from "../step.ts";

export const documentsStep: Step<"documents"> = {
  async run({ files, options, output, signal }) {
    const sources = files.filter((_, index) => index % 2 === 0).map(({ name }) => name);
    const pairs: DocumentPair[] = [];
    let characters = 0;
    for (const [index, document] of documentNames(sources, options).entries()) {
      signal.throwIfAborted();
      const [sourceFile, targetFile] = [files[2 * index]!, files[2 * index + 1]!];
      const [source, target] = [await readDocumentText(sourceFile), await readDocumentText(targetFile)];
      characters += source.length + target.length;
      if (characters > mostCharacters) throw tooMuchText("the documents have");
      pairs.push({ document, source, target, origin: sourceFile.name, targetOrigin: targetFile.name });
    }
    await writeDocuments(output("documents"), pairs);
    return {
      text: `${countOf(pairs.length, "document pair")}, ${countOf(characters, "character")}`,
      documents: pairs.length,
    };
  },
};
