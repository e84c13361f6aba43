// First the dev and test rows are chosen from the whole corpus. Then each part is divided by that choice.
import { UserError } from "../../plan/errors.ts";
import type { SplitOptions } from "../../plan/steps/select.ts";
import { mapRows, readAllRows, textColumns } from "../corpus.ts";
import { countOf, formatCount } from "../counts.ts";
import type { Verdict } from "../divide.ts";
import { HeldOut } from "../held-out/held-out.ts";
import { countTableRows } from "../parquet.ts";
import { checkCorpusNames, hasBothSides, type PlacedRow, type Sides, type SplitRow, splitColumns } from "./draw.ts";
import { drawEarlier } from "./draw-earlier.ts";
import { drawRows } from "./draw-rows.ts";
import { drawWhole } from "./draw-whole.ts";
import { ShuffledGroups } from "./groups.ts";

/** Each is a list of parts. */
export interface SplitInputs {
  corpus: string[];
  /** The user's own dev and test corpora, if given. */
  own: Partial<Sides<string[]>>;
  /** Those of the split to keep. */
  earlier?: Sides<string[]>;
}

export interface Choice {
  /** The corpus's rows that go to each side. */
  drawn: Sides<PlacedRow[]>;
  /** The other rows that training must not repeat. */
  others: Sides<SplitRow[]>;
  /** Held-out rows of the earlier split that the corpus no longer has. */
  lost: number;
}

/** Whether `chooseRows` needs a survey of each part. */
export const needsSurveys = ({ earlier }: SplitInputs, { dev, test, by }: SplitOptions) =>
  !earlier && !by && dev + test > 0;

async function readSides({ dev = [], test = [] }: Partial<Sides<string[]>> = {}): Promise<Sides<SplitRow[]>> {
  return { dev: await readAllRows(dev, splitColumns), test: await readAllRows(test, splitColumns) };
}

export async function chooseRows(inputs: SplitInputs, options: SplitOptions, surveys: string[]): Promise<Choice> {
  const { corpus } = inputs;
  const total = await countTableRows(corpus);
  const sizes = inputs.earlier ? { dev: 0, test: 0 } : options;
  if (total <= sizes.dev + sizes.test) {
    throw new UserError(
      `the corpus has ${countOf(total, "row")}: too few to set aside ${formatCount(sizes.dev)} for dev and ` +
        `${formatCount(sizes.test)} for test and still train. Ask for fewer.`,
    );
  }
  if (options.from) await checkCorpusNames(corpus, options.from);
  const [own, earlier] = [await readSides(inputs.own), await readSides(inputs.earlier)];
  const kept = { dev: inputs.own.dev ? [] : earlier.dev, test: inputs.own.test ? [] : earlier.test };

  let drawn: Sides<PlacedRow[]> = { dev: [], test: [] };
  if (inputs.earlier) {
    drawn = await drawEarlier(corpus, kept);
    for (const side of ["dev", "test"] as const) {
      if (drawn[side].length > 0 || (kept[side].length === 0 && options[side] === 0)) continue;
      throw new UserError(`the corpus has no ${side} row of the split to keep. Leave out "keep" to draw afresh.`);
    }
  } else if (options.by) drawn = await drawWhole(corpus, options.by, options, own);
  else if (needsSurveys(inputs, options)) {
    drawn = await drawRows(corpus, new ShuffledGroups(surveys, total), sizes, own);
  }
  const lost = inputs.earlier ? kept.dev.length + kept.test.length - drawn.dev.length - drawn.test.length : 0;

  const otherTest = [...own.test, ...earlier.test];
  const test = new HeldOut([...otherTest, ...drawn.test]);
  const unlessInTest = <Row extends SplitRow>(rows: Row[]) => rows.filter((row) => !test.isRepeatedBy(row));
  const [ownDev, drawnDev] = [unlessInTest(own.dev), unlessInTest(drawn.dev)];
  if (own.dev.length + drawn.dev.length > 0 && ownDev.length + drawnDev.length === 0) {
    throw new UserError("every dev row repeats a test sentence. Give dev and test different text.");
  }
  return {
    drawn: { test: drawn.test, dev: drawnDev },
    others: { test: otherTest, dev: [...ownDev, ...unlessInTest(earlier.dev)] },
    lost,
  };
}

const repeatsTest = { reason: "repeats-test" };
const repeatsDev = { reason: "repeats-dev" };

/** Gives the rows of any part their verdicts. */
export class SplitJudge {
  readonly #drawn: Choice["drawn"];
  readonly #by: SplitOptions["by"];
  readonly #test: HeldOut;
  readonly #heldOut: HeldOut;
  /** The held-out documents or speakers. */
  readonly #units: Set<string | undefined>;

  constructor({ drawn, others }: Choice, by: SplitOptions["by"]) {
    const testRows = [...others.test, ...drawn.test];
    const rows = [...testRows, ...others.dev, ...drawn.dev];
    this.#drawn = drawn;
    this.#by = by;
    this.#test = new HeldOut(testRows);
    this.#heldOut = new HeldOut(rows);
    this.#units = new Set(by ? rows.flatMap((row) => row[by] ?? []) : []);
  }

  async ofCorpus(path: string, index: number): Promise<Verdict[]> {
    const by = this.#by;
    const verdicts = await mapRows(path, by ? [...textColumns, by] : textColumns, (row): Verdict => {
      if (this.#heldOut.isRepeatedBy(row)) return this.#test.isRepeatedBy(row) ? repeatsTest : repeatsDev;
      if (by && this.#units.has(row[by])) return { reason: hasBothSides(row) ? `held-out-${by}` : "empty" };
      return "train";
    });
    for (const side of ["dev", "test"] as const) {
      for (const { part, row } of this.#drawn[side]) if (part === index) verdicts[row] = side;
    }
    return verdicts;
  }

  ofOwn(path: string, side: "dev" | "test"): Promise<Verdict[]> {
    return mapRows(path, textColumns, (row) => (side === "dev" && this.#test.isRepeatedBy(row) ? repeatsTest : side));
  }
}
