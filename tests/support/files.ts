import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readCorpusFiles } from "../../datasets/formats/registry.ts";
import { temporaryFolder } from "./step.ts";

/** Files from their names and contents. Like the store's copies, the paths say nothing of the names. */
export function store(contents) {
  return Object.entries(contents).map(([name, content]) => {
    const path = join(temporaryFolder(), "file");
    writeFileSync(path, content);
    return { name, path };
  });
}

export async function readFiles(contents, options = {}, notes = []) {
  const rows = [];
  const all = { paths: [], source: "fr", target: "en", ...options };
  for await (const batch of readCorpusFiles(store(contents), all, (note) => notes.push(note))) rows.push(batch);
  return rows.flat();
}

export async function readPairs(contents, options = {}, notes = []) {
  return (await readFiles(contents, options, notes)).map(({ source, target }) => [source, target]);
}
