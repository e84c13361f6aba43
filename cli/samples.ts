// The tutorial's files: the quick start's phrasebook, laid out as a documentation project would keep it.
import { join } from "node:path";
import { escapeUTF8 } from "entities";
import { packageRoot } from "../toolchain/package-root.ts";
import { writeNewFiles } from "./new-files.ts";
import { type OutputOptions, printResult } from "./output.ts";
import { importTypeScript } from "./user-modules.ts";

type Pair = [source: string, target: string];
type Phrasebook = (language: "hi" | "ur", size: number) => Pair[];

const recordings = [
  { name: "calendar", utterances: 250, translated: 250 },
  { name: "market", utterances: 250, translated: 250 },
  { name: "story", utterances: 40, translated: 15 },
];
const parentPairs = 8000;
const speakers = ["A", "B"];
const turnMilliseconds = 3000;
const pauseMilliseconds = 400;

function tier(attributes: string, annotations: string[]): string {
  return [`  <TIER ${attributes}>`, ...annotations, "  </TIER>"].join("\n");
}

function annotation(element: string, attributes: string, text: string): string {
  const value = `<ANNOTATION_VALUE>${escapeUTF8(text)}</ANNOTATION_VALUE>`;
  return `    <ANNOTATION><${element} ${attributes}>${value}</${element}></ANNOTATION>`;
}

/** The speakers take turns. Each has a timed transcription, with a translation under its first `translated` turns. */
function elanFile(pairs: Pair[], translated: number): string {
  const turns = pairs.map(([source, target], index) => ({ source, target, number: index + 1 }));
  const times = turns.flatMap(({ number }) => [
    (number - 1) * turnMilliseconds,
    number * turnMilliseconds - pauseMilliseconds,
  ]);
  const tiers = speakers.flatMap((speaker, place) => {
    const own = turns.filter((_, index) => index % speakers.length === place);
    const transcriptions = own.map(({ source, number }) => {
      const slots = `TIME_SLOT_REF1="ts${2 * number - 1}" TIME_SLOT_REF2="ts${2 * number}"`;
      return annotation("ALIGNABLE_ANNOTATION", `ANNOTATION_ID="a${number}" ${slots}`, source);
    });
    const translations = own
      .filter(({ number }) => number <= translated)
      .map(({ target, number }) =>
        annotation("REF_ANNOTATION", `ANNOTATION_ID="a${turns.length + number}" ANNOTATION_REF="a${number}"`, target),
      );
    const named = (type: string, language: string) =>
      `TIER_ID="${type}@${speaker}" LINGUISTIC_TYPE_REF="${type}" PARTICIPANT="${speaker}" LANG_REF="${language}"`;
    return [
      tier(named("tx", "ur"), transcriptions),
      tier(`${named("ft", "en")} PARENT_REF="tx@${speaker}"`, translations),
    ];
  });
  return `<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT AUTHOR="" DATE="2000-01-01T00:00:00Z" FORMAT="3.0" VERSION="3.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">
  <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">
    <PROPERTY NAME="lastUsedAnnotationId">${turns.length + translated}</PROPERTY>
  </HEADER>
  <TIME_ORDER>
${times.map((time, index) => `    <TIME_SLOT TIME_SLOT_ID="ts${index + 1}" TIME_VALUE="${time}"/>`).join("\n")}
  </TIME_ORDER>
${tiers.join("\n")}
  <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="tx" TIME_ALIGNABLE="true"/>
  <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="ft" TIME_ALIGNABLE="false" CONSTRAINTS="Symbolic_Association"/>
  <LANGUAGE LANG_ID="ur" LANG_LABEL="Urdu (ur)"/>
  <LANGUAGE LANG_ID="en" LANG_LABEL="English (en)"/>
  <CONSTRAINT STEREOTYPE="Symbolic_Association" DESCRIPTION="1-1 association with a parent annotation"/>
</ANNOTATION_DOCUMENT>
`;
}

function sampleFiles(phrasebook: Phrasebook): Record<string, string> {
  const total = recordings.reduce((sum, { utterances }) => sum + utterances, 0);
  const urdu = phrasebook("ur", total);
  const table = [["hi", "en"], ...phrasebook("hi", parentPairs)];
  return Object.fromEntries([
    ...recordings.map(({ name, utterances, translated }) => [
      `recordings/${name}.eaf`,
      elanFile(urdu.splice(0, utterances), translated),
    ]),
    ["hindi.tsv", table.map((row) => `${row.join("\t")}\n`).join("")],
  ]);
}

export async function samplesCommand(folder: string, options: OutputOptions): Promise<void> {
  const path = join(packageRoot, "experiments", "phrasebook.ts");
  const { phrasebook } = await importTypeScript<{ phrasebook: Phrasebook }>(path);
  const written = writeNewFiles(folder, sampleFiles(phrasebook));
  printResult(options, { written }, () => written.map((file) => `Wrote ${file}`));
}
