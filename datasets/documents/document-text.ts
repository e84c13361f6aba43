import { UserError } from "../../plan/errors.ts";
import { openInput, withoutCompression } from "../formats/archives.ts";
import type { CorpusFile } from "../formats/format.ts";
import { readText } from "../formats/text.ts";

/** Documents are aligned in memory. */
export const mostCharacters = 100_000_000;

export const tooMuchText = (what: string) =>
  new UserError(`${what} more than ${mostCharacters / 1e6} million characters. Align them in parts.`);

export const isNotPlainText = (name: string) =>
  /\.(docx?|odt|rtf|pdf|epub|x?html?|xml|zip|tar|tgz|xlsx?)$/i.test(withoutCompression(name));

/** With LF at the ends of lines. */
export async function readDocumentText(file: CorpusFile): Promise<string> {
  if (isNotPlainText(file.name)) throw new UserError(`${file.name} is not plain text. Save it as UTF-8 text.`);
  let text = "";
  for await (const piece of readText(await openInput(file))) {
    text += piece;
    if (text.length > mostCharacters) throw tooMuchText(`${file.name} has`);
  }
  return text.replaceAll(text.includes("\n") ? "\r\n" : "\r", "\n");
}
