// The manual's pages, and the parts of them that tests look at.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { packageRoot } from "../../toolchain/package-root.ts";

export const pages = globSync(["*.md", "docs/*.md"], { cwd: packageRoot }).sort();

export const textOf = (page) => readFileSync(join(packageRoot, page), "utf8");

const fenced = /^ *```(\w*)\n([\s\S]*?)^ *```$/gm;

export function blocksOf(page) {
  const text = textOf(page);
  return [...text.matchAll(fenced)].map(({ 1: language, 2: code, index }) => ({
    page,
    place: `${page}:${text.slice(0, index).split("\n").length}`,
    language,
    code,
  }));
}

export const blocksIn = (...languages) =>
  pages.flatMap(blocksOf).filter(({ language }) => languages.includes(language));

export const proseOf = (page) => textOf(page).replace(fenced, "");
