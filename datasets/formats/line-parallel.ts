import { UserError } from "../../plan/errors.ts";
import { type Row, rawRow } from "../corpus.ts";
import { countOf } from "../counts.ts";
import type { Input } from "./format.ts";
import { hasText, readLines } from "./text.ts";

/** One file's lines, taken in whatever amounts the other file can match. */
class LineQueue {
  waiting: string[] = [];
  /** The number of the last line read so far that is not blank. */
  lastWithText: number;
  total: number;
  readonly batches: AsyncGenerator<string[]>;

  constructor(file: Input, skipped: number) {
    this.batches = readLines(file, skipped);
    this.lastWithText = skipped;
    this.total = skipped;
  }

  async refill(): Promise<boolean> {
    if (this.waiting.length > 0) return true;
    this.waiting = (await this.batches.next()).value ?? [];
    const last = this.waiting.findLastIndex(hasText);
    if (last >= 0) this.lastWithText = this.total + last + 1;
    this.total += this.waiting.length;
    return this.waiting.length > 0;
  }

  async skipToEnd(): Promise<void> {
    do this.waiting = [];
    while (await this.refill());
  }
}

/** Pairs line n of one file with line n of the other, after the `skipped` lines that were read before. */
export async function* readLineParallel(sourceFile: Input, targetFile: Input, skipped = 0): AsyncGenerator<Row[]> {
  const [source, target] = [new LineQueue(sourceFile, skipped), new LineQueue(targetFile, skipped)];
  let paired = skipped;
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

/** A row for each line with text. */
export async function* readMonolingual(file: Input): AsyncGenerator<Row[]> {
  let line = 0;
  for await (const lines of readLines(file)) {
    yield lines.map((text) => rawRow(text, "", `${file.name}:${++line}`)).filter(({ source }) => hasText(source));
  }
}
