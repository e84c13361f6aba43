// Translates by asking a language model about each sentence, and never twice about one.
import { join } from "node:path";
import type { PromptOptions } from "../../plan/steps/baselines.ts";
import { digestOf } from "../../store/digest.ts";
import { readUnflushedJson, replaceFile } from "../../store/disk.ts";
import type { Chat } from "./chat.ts";
import { type Example, exampleRetriever } from "./examples.ts";
import { cleanAnswer, promptFor } from "./prompt.ts";

interface Asking {
  chat: Chat;
  /** A folder for this endpoint's answers, each under the digest of its request. */
  answers: string;
  examples: readonly Example[];
  onProgress(done: number, total: number): void;
}

const defaultRequest = { temperature: 0, max_tokens: 512 };

export async function askForTranslations(
  sources: readonly string[],
  options: PromptOptions,
  { chat, answers, examples, onProgress }: Asking,
): Promise<{ translations: string[]; asked: number }> {
  const examplesFor = options.retrieve ? exampleRetriever(examples, options.retrieve) : () => examples;
  const fields = Object.entries({ ...defaultRequest, ...options.request }).filter(([, value]) => value !== null);
  const distinct = new Set(sources.filter((source) => source.trim() !== ""));
  const translations = new Map<string, string>();
  let asked = 0;

  await forEachAtOnce(distinct, options.concurrency ?? 1, async (source) => {
    const messages = promptFor(source, examplesFor(source), options);
    const request = { ...Object.fromEntries(fields), model: options.model, messages };
    const path = join(answers, `${digestOf(request)}.json`);
    let answer = readUnflushedJson<string>(path);
    if (answer === undefined) {
      answer = await chat.complete(request);
      replaceFile(path, JSON.stringify(answer), { flush: false });
      asked++;
    }
    translations.set(source, cleanAnswer(answer, source, options));
    onProgress(translations.size, distinct.size);
  });
  return { translations: sources.map((source) => translations.get(source) ?? ""), asked };
}

/** After a failure nothing new starts, but what is under way ends first: it is already paid for. */
async function forEachAtOnce<Item>(items: Set<Item>, limit: number, use: (item: Item) => Promise<void>) {
  const waiting = items.values();
  const failures: unknown[] = [];
  const work = async () => {
    for (const item of waiting) {
      if (failures.length > 0) return;
      await use(item).catch((error) => failures.push(error));
    }
  };
  await Promise.all(Array.from({ length: limit }, work));
  if (failures.length > 0) throw failures[0];
}
