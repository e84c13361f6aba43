import { UserError } from "../plan/errors.ts";
import { type Row, rawRow } from "./corpus.ts";
import { countOf } from "./counts.ts";
import type { CorpusFile } from "./find-files.ts";
import { readLines } from "./lines.ts";

/** One file's lines, taken in whatever amounts the other file can match. */
class LineQueue {
  waiting: string[] = [];
  /** The number of the last line read so far that is not blank. */
  lastWithText = 0;
  total = 0;
  readonly batches: AsyncGenerator<string[]>;

  constructor(file: CorpusFile) {
    this.batches = readLines(file);
  }

  async refill(): Promise<boolean> {
    if (this.waiting.length > 0) return true;
    this.waiting = (await this.batches.next()).value ?? [];
    const last = this.waiting.findLastIndex((line) => line.trim() !== "");
    if (last >= 0) this.lastWithText = this.total + last + 1;
    this.total += this.waiting.length;
    return this.waiting.length > 0;
  }

  async skipToEnd(): Promise<void> {
    do this.waiting = [];
    while (await this.refill());
  }
}

/** Pairs line n of one file with line n of the other. */
export async function* readLineParallel(sourceFile: CorpusFile, targetFile: CorpusFile): AsyncGenerator<Row[]> {
  const [source, target] = [new LineQueue(sourceFile), new LineQueue(targetFile)];
  let paired = 0;
  try {
    while ((await source.refill()) && (await target.refill())) {
      const count = Math.min(source.waiting.length, target.waiting.length);
      const targets = target.waiting.splice(0, count);
      yield source.waiting
        .splice(0, count)
        .map((line, index) => rawRow(line, targets[index]!, `${sourceFile.name}:${++paired}`));
    }
    await source.skipToEnd();
    await target.skipToEnd();
  } finally {
    await source.batches.return(undefined);
    await target.batches.return(undefined);
  }
  if (source.lastWithText === 0) throw new UserError(`${sourceFile.name} is empty.`);
  if (target.lastWithText === 0) throw new UserError(`${targetFile.name} is empty.`);
  // Blank lines after the other file's end hold no text and shift nothing.
  if (Math.max(source.lastWithText, target.lastWithText) <= paired) return;
  throw new UserError(
    `${sourceFile.name} has ${countOf(source.total, "line")}, but ${targetFile.name} has ${countOf(target.total, "line")}. ` +
      "Each line of one must translate the same line of the other.",
  );
}
