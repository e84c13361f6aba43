import { rawRow } from "../../corpus.ts";
import type { Format, Input } from "../format.ts";
import { chooseTiers } from "./choose.ts";
import { describeTiers, trackOf } from "./describe.ts";
import { readElanTiers } from "./elan.ts";
import { readFlexTiers } from "./flex.ts";
import { rowsOf } from "./rows.ts";
import type { Tier } from "./tiers.ts";
import { readToolboxTiers } from "./toolbox.ts";

function tiered(name: string, readTiers: (input: Input) => Promise<Tier[]>, recognizes: Format["recognizes"]): Format {
  const tiersOf = async (input: Input) => describeTiers(await readTiers(input));
  return {
    name,
    recognizes,
    async *read(input, options) {
      const { pairs, reversed } = chooseTiers(input.name, await tiersOf(input), options);
      const rows = rowsOf(input.name, pairs);
      yield reversed ? rows.map((row) => ({ ...row, ...rawRow(row.target, row.source, row.origin) })) : rows;
    },
    tracks: async (input) => (await tiersOf(input)).map(trackOf),
  };
}

const hasElement = (head: string, name: string) => /^\s*</.test(head) && head.includes(`<${name}`);

export const fieldworkFormats: Format[] = [
  // ELAN's backups (.eaf.001) and templates have the same start, and are not corpora.
  tiered(
    "elan",
    readElanTiers,
    (name, head) =>
      name.endsWith(".eaf") || (!/\.(etf|eaf\.\w+)$/.test(name) && hasElement(head, "ANNOTATION_DOCUMENT")),
  ),
  tiered("flex", readFlexTiers, (name, head) => name.endsWith(".flextext") || hasElement(head, "interlinear-text")),
  tiered(
    "toolbox",
    readToolboxTiers,
    (_, head) => /^\\_sh\s/m.test(head) || (/^\s*\\/.test(head) && /^\\(tx|t|xv)\s/m.test(head)),
  ),
];
