import type { Format, Input } from "../format.ts";
import { chooseTiers } from "./choose.ts";
import { describeTiers, trackOf } from "./describe.ts";
import { readElan } from "./elan.ts";
import { elanFamilies, isElanCopy } from "./elan-copies.ts";
import { draftElan } from "./elan-drafts.ts";
import { mergedRows } from "./elan-merge.ts";
import { readFlexTiers } from "./flex.ts";
import { oriented, placedRows } from "./rows.ts";
import type { Tier } from "./tiers.ts";
import { readToolboxTiers } from "./toolbox.ts";

function tiered(name: string, readTiers: (input: Input) => Promise<Tier[]>, recognizes: Format["recognizes"]): Format {
  const tiersOf = async (input: Input) => describeTiers(await readTiers(input));
  return {
    name,
    recognizes,
    async *read(input, options) {
      const { pairs, reversed } = chooseTiers(input.name, await tiersOf(input), options);
      yield placedRows(input.name, pairs).map(({ row }) => oriented(row, reversed));
    },
    tracks: async (input) => (await tiersOf(input)).map(trackOf),
  };
}

const hasElement = (head: string, name: string) => /^\s*</.test(head) && head.includes(`<${name}`);

const elan: Format = {
  name: "elan",
  // ELAN's backups (.eaf.001) and templates have the same start, and are not corpora.
  recognizes: (name, head) =>
    name.endsWith(".eaf") || (!/\.(etf|eaf\.\w+)$/.test(name) && hasElement(head, "ANNOTATION_DOCUMENT")),
  async *read(input, options, note) {
    yield await mergedRows(input, [], options, note);
  },
  async tracks(input) {
    const { tiers, drafts } = await readElan(input);
    const known = await describeTiers(tiers);
    return [...known, ...drafts.map((tier) => ({ ...tier, role: "machine draft" as const }))].map(trackOf);
  },
  drafting: {
    copies: async (input, options, drafter) => [{ content: draftElan(input, options, drafter) }],
    isCopy: isElanCopy,
    families: elanFamilies,
    async *merge({ input }, copies, options, note) {
      yield await mergedRows(
        input,
        copies.map((copy) => copy.input),
        options,
        note,
      );
    },
  },
};

export const fieldworkFormats: Format[] = [
  elan,
  tiered("flex", readFlexTiers, (name, head) => name.endsWith(".flextext") || hasElement(head, "interlinear-text")),
  tiered(
    "toolbox",
    readToolboxTiers,
    (_, head) => /^\\_sh\s/m.test(head) || (/^\s*\\/.test(head) && /^\\(tx|t|xv)\s/m.test(head)),
  ),
];
