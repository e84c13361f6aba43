// A dictionary's files are found and read as a corpus's are, with LIFT as one more format.
import type { DictionaryOptions } from "../../plan/steps/dictionaries.ts";
import { findCorpusFiles } from "../find-files.ts";
import type { CorpusFile, EntryRow, Note, ReaderOptions } from "../formats/format.ts";
import { readCorpusFiles } from "../formats/registry.ts";

const forReaders = ({ wordClassColumn, prefer, ...options }: DictionaryOptions): ReaderOptions => ({
  ...options,
  dictionary: { wordClassColumn, prefer },
});

export function findDictionaryFiles(options: DictionaryOptions, note?: Note): Promise<CorpusFile[]> {
  return findCorpusFiles(forReaders(options), process.cwd(), note);
}

export function readDictionaryFiles(
  files: readonly CorpusFile[],
  options: DictionaryOptions,
  note: Note,
): AsyncIterable<EntryRow[]> {
  return readCorpusFiles(files, forReaders(options), note);
}
