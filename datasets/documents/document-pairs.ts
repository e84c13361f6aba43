// Document pairs as they are read and stored.
import { join } from "node:path";
import { type Columns, type Rows, readTable, writeTable } from "../parquet.ts";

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

export async function readDocuments(folder: string): Promise<DocumentPair[]> {
  const pairs: DocumentPair[] = [];
  for await (const batch of readTable<DocumentPair>(tableIn(folder), columns)) pairs.push(...batch);
  return pairs;
}
