// What a language model is asked, and what is kept of its answer.
import type { Example } from "./examples.ts";

export interface LanguageNames {
  sourceName: string;
  targetName: string;
}

export interface Message {
  role: "user" | "assistant";
  content: string;
}

/** Examples are earlier turns of the chat. There is no system message, which some models refuse. */
export function promptFor(source: string, examples: readonly Example[], names: LanguageNames): Message[] {
  const task = `Translate from ${names.sourceName} into ${names.targetName}. Answer with the translation only.`;
  const question = (text: string): Message => ({ role: "user", content: `${task}\n\n${text}` });
  const turns = examples.flatMap(({ originalSource, originalTarget }): Message[] => [
    question(originalSource),
    { role: "assistant", content: originalTarget },
  ]);
  return [...turns, question(source)];
}

const THINKING = /^.*<\/think>|<think>.*$/gs;
const LABELLED = /^[*\s]*([^:：*]+)[*\s]*[:：][*\s]*(.*)$/;
const WRAPPED = /^(?:"([^"]*)"|“([^“”]*)”|„([^„“”]*)[“”]|«([^«»]*)»|「([^「」]*)」|'(.*)'|`(.*)`|\*\*(.*)\*\*)$/;
const QUOTATION_MARK = /["“”„«»「」‘]|^'/;

/** One line, without the preamble, label and quotation marks that models like to add. */
export function cleanAnswer(answer: string, source: string, names: LanguageNames): string {
  const lines = answer
    .replace(THINKING, "")
    .split(/[\n\r\u2028\u2029]/)
    .map((line) => withoutLabel(line.trim(), source, names))
    .filter((line) => line !== "" && !line.startsWith("```"));
  const line = lines.find((candidate) => !/[:：]$/.test(candidate) || /[:：]\s*$/.test(source)) ?? lines[0] ?? "";
  if (QUOTATION_MARK.test(source)) return line;
  return (WRAPPED.exec(line)?.slice(1).find(Boolean) ?? line).trim();
}

/** A line that is labelled as the source is dropped whole. */
function withoutLabel(line: string, source: string, { sourceName, targetName }: LanguageNames): string {
  const [, label = "", rest = ""] = LABELLED.exec(line) ?? [];
  const name = label.trim().toLowerCase();
  if (name === sourceName.toLowerCase()) return "";
  const target = targetName.toLowerCase();
  if ([target, "translation", `${target} translation`].includes(name)) return rest;
  // A sentence may itself speak of a translation, before a colon that its source has too.
  return /\btranslation\b/.test(name) && (rest === "" || countColons(line) > countColons(source)) ? rest : line;
}

const countColons = (text: string) => text.match(/[:：]/g)?.length ?? 0;
