// What a reader of one file format provides. Line-parallel text, which takes two files, is read apart from these.
import type { DictionaryChoices } from "../../plan/steps/dictionaries.ts";
import type { ReadOptions } from "../../plan/steps/sources.ts";
import type { Row } from "../corpus.ts";
import type { Copy, Drafter } from "./drafts.ts";

/** `dictionary` is there when the files are read as one. */
export interface ReaderOptions extends ReadOptions {
  dictionary?: DictionaryChoices;
}

/** What a reader may know of a dictionary's entry. One with a `reason` is to be dropped. */
export interface EntryRow extends Row {
  wordClass?: string;
  reason?: string;
}

export interface CorpusFile {
  /** What messages and origins call it; never an absolute path. */
  name: string;
  path: string;
}

/** A file, or a member of an archive. */
export interface Input {
  /** For messages and origins. */
  name: string;
  /** Its bytes from the start, already unpacked. It may be called more than once. */
  bytes(): AsyncIterable<Uint8Array>;
  /** Where those bytes lie, if they needed no unpacking. */
  path?: string;
  /** The bytes that it takes up on disk. */
  storedSize?: number;
}

/** Something in a file that could be a side of a corpus: a tier, a column, a field or a language. */
export interface Track {
  name: string;
  language?: string;
  /** Entries with text. */
  size: number;
  samples: string[];
  /** Such as a tier's type, parent and speaker. */
  details?: Record<string, string>;
}

/** Tells the user of something that was passed over. */
export type Note = (remark: string) => void;

export interface Format {
  /** The value of `read`'s `format` option that chooses it. */
  name: string;
  /** `name` is in lower case and has lost any ending of compression. `head` is the first 4 kB as text. */
  recognizes(name: string, head: string): boolean;
  /** An entry with one side missing is a row with that side empty: no row vanishes. */
  read(input: Input, options: ReaderOptions, note?: Note): AsyncIterable<EntryRow[]>;
  /** For `inspect`, `init`, and messages that list what could be chosen. */
  tracks(input: Input): Promise<Track[]>;
  drafting?: Drafting;
}

export interface FormattedInput {
  input: Input;
  format: Format;
}

/** For a format that can hold machine drafts. `read` never gives them. */
export interface Drafting {
  copies(input: Input, options: ReadOptions, drafter: Drafter): Promise<Copy[]>;
  isCopy(input: Input): Promise<boolean>;
  /** For each of these files that has any, those of the others that are its drafted copies. */
  families(files: FormattedInput[], options: ReaderOptions): Promise<Map<Input, FormattedInput[]>>;
  /** Each row once, with what people have written in any of the files. */
  merge(file: FormattedInput, copies: FormattedInput[], options: ReaderOptions, note?: Note): AsyncIterable<EntryRow[]>;
}
