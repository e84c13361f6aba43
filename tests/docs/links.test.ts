import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../../toolchain/package-root.ts";
import { pages, proseOf } from "./manual.ts";

/** As GitHub makes them. */
function anchorsOf(page) {
  const names = [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .replace(/\]\(.*?\)/g, "")
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return names.map((name, index) => {
    const repeats = names.slice(0, index).filter((earlier) => earlier === name).length;
    return repeats > 0 ? `${name}-${repeats}` : name;
  });
}

function linksOf(page) {
  const outsideCode = proseOf(page)
    .replace(/`[^`\n]*`/g, "")
    .replace(/<img src="(.*?)"/g, "]($1)");
  return [...outsideCode.matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    target: path ? posix.join(posix.dirname(page), path) : page,
    anchor,
  }));
}

test.each(pages)("the links of %s lead somewhere", (page) => {
  const resolves = ({ target, anchor }) =>
    existsSync(join(packageRoot, target)) && (anchor === undefined || anchorsOf(target).includes(anchor));
  expect(linksOf(page).filter((link) => !resolves(link))).toEqual([]);
});

test("the README links to every page", () => {
  const linked = ["README.md", ...linksOf("README.md").map(({ target }) => target)];
  expect(pages.filter((page) => !linked.includes(page))).toEqual([]);
});
