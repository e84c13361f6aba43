import { relative } from "node:path";
import { formatCount } from "../datasets/counts.ts";
import { groupBy } from "../datasets/group-by.ts";
import { UserError } from "../plan/errors.ts";
import { droppableRuns, forgetRun } from "../store/drop-runs.ts";
import { findGarbage, type Garbage, type GarbageKind, type Sacrifice } from "../store/garbage.ts";
import { bytesFreedBy, removeFromStore } from "../store/removal.ts";
import { Store } from "../store/store.ts";
import { formatBytes, paragraphs, table } from "./format.ts";
import { type OutputOptions, printResult } from "./output.ts";

type GcOptions = OutputOptions & Partial<Record<Sacrifice, boolean>> & { drop?: string[]; yes?: boolean };

const names: Record<GarbageKind, string> = {
  runs: "Dropped runs' plans and logs",
  artifacts: "Results of steps",
  files: "Copies of input files",
  shards: "Shards",
  checkpoints: "Checkpoints",
  downloads: "OPUS archives",
  answers: "Language models' answers",
  temporary: "Work of dead processes",
};

const sacrifices: Record<Sacrifice, string> = {
  checkpoints: "finished trainings' last checkpoints; a raised limit would then train from the start",
  downloads: "OPUS archives that have been read",
  answers: "language models' answers, which would be paid for again",
};

const bytesOf = (items: { bytes: number }[]) => items.reduce((sum, { bytes }) => sum + bytes, 0);

export async function gcCommand(options: GcOptions): Promise<void> {
  const store = new Store();
  const isChosen = ({ only }: Garbage) => only === undefined || options[only] === true;
  let spared: Garbage[] = [];
  function choose(): Garbage[] {
    const { dropped, garbage } = survey(store, options.drop ?? []);
    if (options.yes) for (const run of dropped) forgetRun(store, run);
    spared = garbage.filter((item) => !isChosen(item));
    return garbage.filter(isChosen);
  }
  if (!store.exists) throw new UserError(`There is no store in ${store.home}.`);
  const items = options.yes ? await removeFromStore(store, choose) : measured(choose());
  const more = [...groupBy(measured(spared), ({ only }) => only!)].map(([option, alike]) => ({
    option,
    bytes: bytesOf(alike),
  }));

  const dropped = [...new Set(options.drop)];
  const result = {
    removed: options.yes === true,
    dropped,
    bytes: bytesOf(items),
    items: items.map(({ kind, path, bytes }) => ({ kind, path: relative(store.home, path), bytes })),
    more,
  };
  const rows = [...groupBy(items, ({ kind }) => kind)].map(([kind, alike]) => [
    names[kind],
    formatCount(alike.length),
    formatBytes(bytesOf(alike)),
  ]);
  const drop = dropped.length > 0 ? `${options.yes ? "dropped" : "drop"} ${dropped.join(", ")} and ` : "";
  const verdict = options.yes
    ? `This ${drop}freed ${formatBytes(result.bytes)}.`
    : `This would ${drop}free ${formatBytes(result.bytes)}. Nothing was removed: add --yes to do it.`;
  printResult(options, result, () =>
    paragraphs([
      table(rows, [1, 2]),
      [items.length > 0 ? verdict : "The runs need all that is there. To forget some: kunar gc --drop RUN..."],
      more.map(({ option, bytes }) => `--${option} would free ${formatBytes(bytes)} more: ${sacrifices[option]}.`),
    ]),
  );
}

function measured(items: Garbage[]) {
  const bytes = bytesFreedBy(items.map(({ path }) => path));
  return items.map((item, index) => ({ ...item, bytes: bytes[index]! }));
}

function survey(store: Store, drop: string[]) {
  try {
    const dropped = droppableRuns(store, drop);
    return { dropped, garbage: findGarbage(store, dropped) };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new UserError("Part of the store cannot be read, so nothing can be called unused. Run: kunar doctor");
  }
}
