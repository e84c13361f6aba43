// A folder of a user's files, to draft and to read again.
import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readStep } from "../../activities/steps/read.ts";
import { draftFiles } from "../../cli/translate-files.ts";
import { listParts } from "../../datasets/corpus.ts";
import { findCorpusFiles } from "../../datasets/find-files.ts";
import { readCorpusFiles } from "../../datasets/formats/registry.ts";
import { digestOfFile } from "../../store/digest.ts";
import { runStep, temporaryFolder } from "./step.ts";
import { writeFiles } from "./stores.ts";

/** Its drafts are the texts in capitals, and it is less sure of longer ones. */
export function draftsFolder(files, { source = "fr", target = "en", translate = (text) => text.toUpperCase() } = {}) {
  const folder = temporaryFolder();
  writeFiles(folder, files);
  const at = (name) => join(folder, name);
  const translator = {
    languages: { source, target },
    candidates: async (texts) => texts.map((text) => [{ text: translate(text), confidence: 1 / text.length }]),
  };
  const self = {
    at,
    notes: [],
    names: () => readdirSync(folder, { recursive: true }).sort(),
    bytes: (name) => readFileSync(at(name)),
    text: (name) => readFileSync(at(name), "utf8"),
    write: (more) => writeFiles(folder, more),
    rename: (from, to) => renameSync(at(from), at(to)),
    remove: (name) => rmSync(at(name)),
    edit(name, change) {
      const before = self.text(name);
      if (change(before) === before) throw new Error(`The edit of ${name} changes nothing.`);
      self.write({ [name]: change(before) });
    },
    draft: (given = ["."], { output, ...choices } = {}) =>
      draftFiles(translator, given.map(at), { search: {}, choices, output: output && at(output) }),
    async rows(choices = {}) {
      const options = { paths: ["."], source, target, ...choices };
      const note = (remark) => self.notes.push(remark);
      const rows = [];
      for await (const batch of readCorpusFiles(await findCorpusFiles(options, folder, note), options, note)) {
        rows.push(...batch);
      }
      return rows;
    },
    pairs: async (choices) => (await self.rows(choices)).map((row) => `${row.source}=${row.target}`),
    /** Of the parts that the read step writes. */
    async digests() {
      const options = { paths: ["."], source, target };
      const { output } = await runStep(readStep, { options, files: await findCorpusFiles(options, folder) });
      return Promise.all(listParts(output("corpus")).map(digestOfFile));
    },
  };
  return self;
}
