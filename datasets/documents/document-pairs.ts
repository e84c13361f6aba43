// Document pairs as they are read and stored.
import { join } from "node:path";
import { type Columns, type Rows, readWholeTable, writeTable } from "../parquet.ts";

export interface DocumentPair {
  document: string;
  source: string;
  target: string;
  /** The names of the two files. */
  origin: string;
  targetOrigin: string;
}

const columns = {
  document: "text",
  source: "text",
  target: "text",
  origin: "text",
  targetOrigin: "text",
} satisfies Record<keyof DocumentPair, Columns[string]>;

const tableIn = (folder: string) => join(folder, "documents.parquet");

export const writeDocuments = (folder: string, pairs: Rows<DocumentPair>) =>
  writeTable(tableIn(folder), columns, pairs);

export const readDocuments = (folder: string) => readWholeTable<DocumentPair>(tableIn(folder), columns);
