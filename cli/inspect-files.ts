import { formatCount } from "../datasets/counts.ts";
import type { CorpusFile, Input, Track } from "../datasets/formats/format.ts";
import { formatOf, openInputs } from "../datasets/formats/registry.ts";
import { readLines } from "../datasets/formats/text.ts";
import { isUserError, UserError } from "../plan/errors.ts";
import { table } from "./format.ts";
import { type OutputOptions, printResult } from "./output.ts";
import { excerpt, printable } from "./printable.ts";

interface Inspection {
  file: string;
  format?: string;
  tracks: Track[];
  error?: string;
}

async function linesTrack(input: Input): Promise<Track> {
  const samples: string[] = [];
  let [size, blank] = [0, 0];
  for await (const lines of readLines(input)) {
    const written = lines.filter((line) => line.trim());
    samples.push(...written.slice(0, 3 - samples.length));
    size += written.length;
    blank += lines.length - written.length;
  }
  return { name: "lines", size, samples, details: { blank: String(blank) } };
}

/** One unreadable file does not hide the others. */
async function inspectInput(input: Input): Promise<Inspection> {
  try {
    const format = await formatOf(input, { dictionary: {} });
    const tracks = format ? await format.tracks(input) : [await linesTrack(input)];
    return { file: input.name, format: format?.name ?? "text", tracks };
  } catch (error) {
    if (!isUserError(error)) throw error;
    return { file: input.name, tracks: [], error: error.message };
  }
}

function describe({ file, format, tracks }: Inspection): string[] {
  const details = [...new Set(tracks.flatMap((track) => Object.keys(track.details ?? {})))];
  const heading = ["Name", "Language", "Size", ...details.map((name) => name[0]!.toUpperCase() + name.slice(1))];
  const cells = tracks.map((track) => [
    track.name,
    track.language ?? "",
    formatCount(track.size),
    ...details.map((name) => track.details?.[name] ?? ""),
  ]);
  const [head, ...rows] = table([heading, ...cells.map((row) => row.map(printable))], [2]);
  // Samples have lines of their own, since right-to-left text would disorder the columns.
  const samplesOf = ({ samples }: Track) =>
    samples.join(" | ").length <= 80 ? [samples.join(" | ")].filter(Boolean) : samples.slice(0, 2);
  const body = tracks.flatMap((track, index) => [
    rows[index]!,
    ...samplesOf(track).map((text) => `    ${excerpt(text)}`),
  ]);
  const isUntranslated =
    details.includes("role") && !tracks.some(({ size, details }) => size > 0 && details?.role === "translation");
  return [`${file}: ${format}`, head!, ...body, ...(isUntranslated ? ["No tier is named as a translation."] : [])];
}

export async function inspectFiles(files: CorpusFile[], options: OutputOptions): Promise<void> {
  const inspections: Inspection[] = [];
  for (const file of files) {
    for await (const input of openInputs(file)) inspections.push(await inspectInput(input));
  }
  const readable = inspections.filter(({ error }) => !error);
  if (readable.length > 0) {
    printResult(options, inspections, () => readable.flatMap((inspection) => ["", ...describe(inspection)]).slice(1));
  }
  const errors = inspections.flatMap(({ error }) => error ?? []);
  if (errors.length > 0) throw new UserError(errors.join("\n"));
}
