import { expect, test } from "vitest";
import { program } from "../../cli/main.ts";
import * as kunar from "../../index.ts";
import { stepKinds } from "../../plan/kinds.ts";
import { freshPage, generatedPages } from "../../scripts/docs/pages.ts";
import { textOf } from "./manual.ts";

test.each(generatedPages)("%s is up to date", (page) => {
  expect(textOf(page), "Run `npm run docs`.").toBe(freshPage(page));
});

test("the steps' reference has every export, and each function's signature", () => {
  const text = textOf("docs/steps.md");
  for (const [name, value] of Object.entries(kunar)) {
    expect(text).toContain(typeof value === "function" ? `### ${name}\n\n\`${name}` : `### ${name}\n`);
  }
});

test("the commands' page introduces every command, and has every flag", () => {
  const text = textOf("docs/commands.md");
  const overview = text.slice(0, text.indexOf("\n## "));
  for (const command of program.commands) {
    expect(overview).toContain(`\`kunar ${command.name()}`);
    const section = text.split(`### kunar ${command.name()}\n`)[1].split("\n### ")[0];
    for (const { flags } of command.options) expect(section).toContain(flags.replaceAll("|", "\\|"));
  }
});

test("the artifacts' page has every output", () => {
  const text = textOf("docs/artifacts.md");
  const outputs = new Set(Object.values(stepKinds).flatMap(({ outputs }) => outputs));
  expect([...outputs].filter((output) => !text.includes(`\`${output}\``))).toEqual([]);
});
