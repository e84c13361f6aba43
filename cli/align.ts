import { statSync } from "node:fs";
import { countOf } from "../datasets/counts.ts";
import {
  alignDocuments,
  type LinkedDocument,
  type Settings,
  sentencesIn,
  textOf,
} from "../datasets/documents/align-documents.ts";
import { readDocumentText } from "../datasets/documents/document-text.ts";
import { hasText } from "../datasets/formats/text.ts";
import { isPair, type Link } from "../datasets/sentence-alignment/side.ts";
import { UserError } from "../plan/errors.ts";
import { type OutputOptions, printResult, report } from "./output.ts";
import { printable } from "./printable.ts";

async function readFile(path: string): Promise<string> {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry) throw new UserError(`align: there is no file ${path}.`);
  if (entry.isDirectory())
    throw new UserError(`align: ${path} is a folder. Give two files, or use documents() in an experiment.`);
  const text = await readDocumentText({ name: path, path });
  if (!hasText(text)) throw new UserError(`align: ${path} is empty.`);
  return text;
}

const scoreOf = ({ confidence }: Link) => Number(confidence.toFixed(4));

/** Numbers are those of lines or, where the text was split here, of sentences, which then come with their text. */
function asJson(document: LinkedDocument, link: Link, presplit: boolean) {
  const { source, target } = sentencesIn(document, link);
  const numbers = (sentences: typeof source, first: number) =>
    sentences.map(({ line }, index) => (presplit ? line : first + index));
  return {
    source: numbers(source, link.sourceStart),
    target: numbers(target, link.targetStart),
    score: scoreOf(link),
    ...(!presplit && { sourceText: textOf(source), targetText: textOf(target) }),
  };
}

async function asTsv(document: LinkedDocument, { source = "source", target = "target" }: Settings): Promise<string> {
  // These load the database, which JSON does without.
  const [{ rawRow }, { tsvLayout }] = await Promise.all([
    import("../datasets/corpus.ts"),
    import("../datasets/formats/writers.ts"),
  ]);
  const layout = tsvLayout({ source, target });
  const shown = (cell: string) => (process.stdout.isTTY ? printable(cell) : cell);
  const twoCells = (line: string) => line.split("\t", 2).map(shown).join("\t");
  const lines = document.links.map((link) => {
    const sentences = sentencesIn(document, link);
    return `${twoCells(layout.line(rawRow(textOf(sentences.source), textOf(sentences.target), "")))}\t${scoreOf(link)}\n`;
  });
  return `${twoCells(layout.head!)}\tconfidence\n${lines.join("")}`;
}

export async function alignCommand(
  sourcePath: string,
  targetPath: string,
  options: Settings & OutputOptions,
): Promise<void> {
  const pair = { source: await readFile(sourcePath), target: await readFile(targetPath) };
  const [document] = (await alignDocuments([pair], options)) as [LinkedDocument];
  if (options.json) {
    const links = document.links.map((link) => asJson(document, link, options.presplit));
    printResult(options, links, () => []);
  } else process.stdout.write(await asTsv(document, options));
  const pairs = document.links.filter(isPair).length;
  report(`${countOf(pairs, "link")}, and ${countOf(document.links.length - pairs, "sentence")} with none`);
  if (document.isUnrelated)
    report(`warning: ${sourcePath} and ${targetPath} seem unrelated: they do not translate each other.`);
}
