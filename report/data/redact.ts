// A report is passed around, so it should not tell where its files lay or how to reach a server.
import { homedir } from "node:os";
import { basename, dirname, isAbsolute } from "node:path";
import { countOf } from "../../datasets/counts.ts";
import type { Store } from "../../store/store.ts";
import { shorten } from "../format.ts";

const address = /\b([a-z][a-z\d+]{0,15}):\/\/[^\s"']*[^\s"'.,:;)]/gi;
const absolutePath = /(?<=^|[\s"'(=])\/(?:[^\s/"']+\/+)+/g;
const secretName = /(api.?key|secret|password|token)$/i;
const longestList = 40;
const longestText = 600;

export function redactText(store: Store, text: string): string {
  // The pattern stops at a space, so the folders that are known to hold one go first.
  return [store.home, dirname(store.home), homedir()]
    .filter((folder) => folder.includes(" "))
    .reduce((rest, folder) => rest.replaceAll(`${folder}/`, "…/"), text.replace(address, "$1://…"))
    .replace(absolutePath, "…/");
}

/** Options or parameters, each as one short text. */
export function describeSettings(store: Store, settings: object): Record<string, string> {
  const shown = Object.entries(settings).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    shown.map(([name, value]) => [name, shorten(describeValue(store, name, value), longestText)]),
  );
}

function describeValue(store: Store, name: string, value: unknown): string {
  if (typeof value === "string") {
    if (secretName.test(name)) return "(hidden)";
    return isAbsolute(value) ? `…/${basename(value)}` : redactText(store, value);
  }
  if (typeof value !== "object" || value === null) return String(value);
  const entries = Object.entries(value);
  // The rows of `pairs` are the corpus itself.
  if (entries.length > longestList || name === "rows") return countOf(entries.length, "item");
  if (Array.isArray(value)) return `[${value.map((item) => describeValue(store, name, item)).join(", ")}]`;
  return `{${entries.map(([key, item]) => `${key}: ${describeValue(store, key, item)}`).join(", ")}}`;
}
