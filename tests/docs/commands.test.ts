import { expect, test } from "vitest";
import { program } from "../../cli/main.ts";
import { blocksIn, pages, proseOf } from "./manual.ts";

for (const command of [program, ...program.commands]) {
  command.exitOverride().configureOutput({ writeErr: () => {} });
  if (command !== program) command.action(() => {});
}

/** The arguments of each call of kunar in a shell script. */
function callsIn(script) {
  const words = script.replaceAll("\\\n", " ").match(/#.*|[|&;\n]+|\d?[<>]+ *\S+|(?:"[^"]*"|'[^']*'|[^\s|&;"'])+/g);
  const commands = [[]];
  for (const word of words) {
    if (/^[|&;\n]/.test(word)) commands.push([]);
    else if (!/^(#|\d?[<>])/.test(word)) commands.at(-1).push(word.replace(/["']/g, ""));
  }
  return commands.flatMap((command) => {
    const [name, ...args] = command.slice(command.findIndex((word) => !/^(npx$|\w+=)/.test(word)));
    return name === "kunar" ? [args] : [];
  });
}

const parse = (args) => program.parse(args, { from: "user" });

const calls = blocksIn("sh", "bash").flatMap(({ place, code }) => callsIn(code).map((args) => ({ place, args })));

test.for(calls)("the command at $place is understood: $args", ({ args }) => {
  expect(() => parse(args)).not.toThrow();
});

test("calls are found in pipes, and wrong ones are refused", () => {
  const found = callsIn('A=1 npx kunar translate "a b" < in | kunar score - --rf x  # kunar no\nkunar plan\n');
  expect(found).toEqual([["translate", "a b"], ["score", "-", "--rf", "x"], ["plan"]]);
  for (const args of found.slice(1)) expect(() => parse(args)).toThrow();
});

test.each(pages)("the commands and flags that %s mentions exist", (page) => {
  const unknown = [...proseOf(page).matchAll(/`kunar ([a-z]+)([^`]*)`/g)].filter(([, name, rest]) => {
    const flags = program.commands.find((command) => command.name() === name)?.options.map(({ long }) => long);
    return !flags || (rest.match(/--[a-z-]+/g) ?? []).some((flag) => ![...flags, "--help"].includes(flag));
  });
  expect(unknown.map(([mention]) => mention)).toEqual([]);
});
