export const code = (text: string) => `\`${text}\``;

export function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

/** Keeps a description's `code`, and makes the rest literal. */
export const prose = (text = "") =>
  text.replace(/`[^`]*`|[<&*]/g, (found) => (found.length > 1 ? found : `\\${found}`));
