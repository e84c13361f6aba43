// An ELAN file and a table from the project's pairs. In each, as many lack a translation as the test set has lines.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { escapeXml } from "../datasets/formats/xml.ts";

function recording(sources: string[], targets: string[]): string {
  const each = (write: (index: number) => string) => sources.map((_, index) => write(index)).join("\n");
  const slot = (id: string, time: number) => `<TIME_SLOT TIME_SLOT_ID="${id}" TIME_VALUE="${time}"/>`;
  const annotation = (kind: string, attributes: string, text: string) =>
    `<ANNOTATION><${kind}_ANNOTATION ${attributes}><ANNOTATION_VALUE>${escapeXml(text)}</ANNOTATION_VALUE></${kind}_ANNOTATION></ANNOTATION>`;
  return `<ANNOTATION_DOCUMENT><HEADER/>
    <TIME_ORDER>${each((at) => slot(`s${at}`, 3000 * at) + slot(`e${at}`, 3000 * at + 2500))}</TIME_ORDER>
    <TIER TIER_ID="tx" LINGUISTIC_TYPE_REF="tx">
    ${each((at) => annotation("ALIGNABLE", `ANNOTATION_ID="u${at}" TIME_SLOT_REF1="s${at}" TIME_SLOT_REF2="e${at}"`, sources[at]!))}
    </TIER><TIER TIER_ID="ft-en" LINGUISTIC_TYPE_REF="ft" PARENT_REF="tx">
    ${each((at) => annotation("REF", `ANNOTATION_ID="t${at}" ANNOTATION_REF="u${at}"`, targets[at]!))}
    </TIER><LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="tx"/>
    <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="ft" CONSTRAINTS="Symbolic_Association"/></ANNOTATION_DOCUMENT>`;
}

/** The table has all the pairs, and the recording a twentieth of them. */
export function writeUntranslated(folder: string): void {
  const lines = (name: string) => readFileSync(join(folder, name), "utf8").split("\n").slice(0, -1);
  const lacking = lines("test.hi").length;
  const sides = (name: string): [string[], string[]] => [
    lines(`${name}.hi`),
    lines(`${name}.en`).map((text, index) => (index < lacking ? "" : text || "-")),
  ];
  const [sources, targets] = sides("data/main");
  mkdirSync(join(folder, "drafts"));
  writeFileSync(join(folder, "drafts/story.eaf"), recording(...sides("own")));
  const rows = sources.map((source, index) => `${source}\t${targets[index]}\n`);
  writeFileSync(join(folder, "drafts/table.tsv"), `hi\ten\n${rows.join("")}`);
}
