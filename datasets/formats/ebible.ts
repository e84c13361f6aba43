// The eBible corpus: line n of every file is verse n of vref.txt. A verse that is not translated is an empty line, and
// one that was translated together with the verse before it is "<range>".
import { UserError } from "../../plan/errors.ts";
import { type Row, rawRow } from "../corpus.ts";
import { countOf } from "../counts.ts";
import { withoutCompression } from "./archives.ts";
import type { Input } from "./format.ts";
import { hasText, readLines } from "./text.ts";

const versesInCanon = 41_899;
const continued = "<range>";

export const isVerseList = (name: string) => /(^|\/)vref\.txt$/i.test(withoutCompression(name));

export const mayHoldVerses = (name: string) => /\.txt$/i.test(withoutCompression(name));

/** Without vref.txt, verse files are known by their length. */
export async function hasEveryVerse(input: Input): Promise<boolean> {
  let count = 0;
  for await (const lines of readLines(input)) {
    count += lines.length;
    if (count > versesInCanon) return false;
  }
  return count === versesInCanon;
}

async function allLines(input: Input): Promise<string[]> {
  const batches: string[][] = [];
  for await (const lines of readLines(input)) batches.push(lines);
  return batches.flat().map((line) => line.trim());
}

/** `sides` is one translation or two. */
export async function* readVerses(sides: Input[], verseList?: Input): AsyncGenerator<Row[]> {
  const inputs = verseList ? [...sides, verseList] : sides;
  const files = await Promise.all(inputs.map(allLines));
  const length = Math.min(...files.map((lines) => lines.length));
  if (files.some((lines) => lines.findLastIndex(hasText) >= length)) {
    const lengths = inputs.map(({ name }, index) => `${name} has ${countOf(files[index]!.length, "line")}`);
    throw new UserError(`${lengths.join(", ")}. Verse files have one line for each verse, even if it is empty.`);
  }
  const references = verseList && files.pop();
  const rows: Row[] = [];
  for (let first = 0, end = 1; first < length; first = end++) {
    while (files.some((lines) => lines[end] === continued)) end++;
    const [source = "", target = ""] = files.map((lines) =>
      lines
        .slice(first, end)
        .filter((line) => line && line !== continued)
        .join(" "),
    );
    if (!source && !target) continue;
    const [from, to] = [first, end - 1].map((index) => references?.[index] ?? String(index + 1)) as [string, string];
    const sameChapter = from.split(":")[0] === to.split(":")[0];
    const place = from === to ? from : `${from}-${sameChapter ? to.split(":")[1] : to}`;
    rows.push({
      ...rawRow(source, target, `${sides[0]!.name}:${place}`),
      ...(references && { document: from.split(" ")[0] }),
    });
  }
  yield rows;
}
