// The Text+Berg articles of Sennrich and Volk (2010), as they come with Vecalign.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseLinks } from "./link-scores.ts";

export function testArticles(data: string) {
  return Array.from({ length: 7 }, (_, index) => {
    const path = join(data, "textberg-de-fr", `test${index}`);
    return { files: [`${path}.de`, `${path}.fr`], gold: parseLinks(readFileSync(`${path}.defr`, "utf8")) };
  });
}
