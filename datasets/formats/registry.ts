import type { ReadOptions } from "../../plan/steps/sources.ts";
import type { Row } from "../corpus.ts";
import { readLineParallel } from "../line-parallel.ts";
import { openInputs, withoutCompression } from "./archives.ts";
import { fieldworkFormats } from "./fieldwork/index.ts";
import type { CorpusFile, Format, Input } from "./format.ts";
import { headOf } from "./text.ts";

export { openInputs };

export const formats: Format[] = [...fieldworkFormats];

/** Undefined for plain text, and for what Kunar cannot read. */
export async function formatOf(input: Input, options?: Partial<ReadOptions>): Promise<Format | undefined> {
  if (options?.format) return formats.find(({ name }) => name === options.format);
  const [name, head] = [withoutCompression(input.name).toLowerCase(), await headOf(input)];
  return formats.find((format) => format.recognizes(name, head));
}

export async function* readCorpusFiles(files: readonly CorpusFile[], options: ReadOptions): AsyncGenerator<Row[]> {
  const plain: CorpusFile[] = [];
  for (const file of files) {
    for await (const input of openInputs(file)) {
      const format = await formatOf(input, options);
      if (format) yield* format.read(input, options);
      else if (plain.push(file) === 2) yield* readLineParallel(plain.shift()!, plain.shift()!);
    }
  }
}
