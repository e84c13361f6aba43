// The arguments and flags in docs/commands.md, as `--help` gives them.
import { program } from "../../cli/main.ts";
import { code, prose, table } from "./markdown.ts";

export function commandsReference(): string {
  const help = program.createHelp();
  const sections = program.commands.flatMap((command) => {
    const rows = [
      ...command.registeredArguments.map((argument) => [
        code(argument.name()),
        prose(help.argumentDescription(argument)),
      ]),
      ...command.options.map((option) => [code(option.flags), prose(help.optionDescription(option))]),
    ];
    const usage = code(`kunar ${command.name()} ${command.usage()}`);
    return [
      `### kunar ${command.name()}`,
      `${usage}: ${prose(command.description())}.`,
      table(["Given", "Means"], rows),
    ];
  });
  return sections.join("\n\n");
}
