import { existsSync, linkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { countOf } from "../../datasets/counts.ts";
import { storedFilePath } from "../../store/files.ts";
import { type Damage, findDamage, unreadableRuns } from "../../store/integrity.ts";
import { removeFromStore } from "../../store/removal.ts";
import { freeBytes } from "../../store/room.ts";
import { finishedKeys, runsUnderWay } from "../../store/run-state.ts";
import { listRuns, readPlan } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { withTemporaryFolder } from "../../store/temporary.ts";
import { formatBytes } from "../format.ts";
import { report } from "../output.ts";
import type { Check } from "./doctor.ts";

const [littleRoom, noRoom] = [5e9, 2e8];

export function checkDisk(store: Store): Check {
  const free = freeBytes(store.home);
  const text = `${free === Infinity ? "an unknown amount" : formatBytes(free)} free for ${store.home}`;
  if (free >= littleRoom) return { name: "disk", status: "ok", text };
  const remedy = "See what kunar gc would free, or set KUNAR_HOME to a larger disk.";
  return { name: "disk", status: free < noRoom ? "problem" : "note", text, remedy };
}

const problem = (text: string, remedy: string): Check => ({ name: "store", status: "problem", text, remedy });

export async function checkStore(store: Store, { quick = false, repair = false }): Promise<Check[]> {
  if (!store.exists) return [{ name: "store", status: "ok", text: "there is none yet" }];
  const broken = unreadableRuns(store).map((id) =>
    problem(`the records of ${id} cannot be read`, `Delete ${store.path("runs", id)}, and run its experiment again.`),
  );
  if (broken.length > 0) return broken;

  let due = performance.now() + 5000;
  const { damage, artifacts, files } = await findDamage(store, quick, (bytes) => {
    if (performance.now() < due) return;
    due = performance.now() + 5000;
    report(`Checking the store: ${formatBytes(bytes)} read.`);
  });
  const uses = usesIn(store);
  const underWay = runsUnderWay(store).length > 0;
  const repaired = repair && !underWay && damage.length > 0;
  if (repaired) await removeFromStore(store, () => damage.flatMap(({ paths }) => paths.map((path) => ({ path }))));

  function checkOf({ kind, name, problem: what }: Damage): Check {
    const use = uses.get(name);
    const text = `${use?.subject ?? `the ${kind === "file" ? kind : "artifact"} ${name}`}: ${what}`;
    const remedy = kind === "stray" ? undefined : use?.remedy;
    if (repaired) return { name: "store", status: "note", text: `${text}. It was removed.`, remedy };
    return problem(text, `Remove it with: ${underWay ? "kunar stop, then " : ""}kunar doctor --repair`);
  }
  const isDamaged = new Set(damage.map(({ name }) => name));
  const gone = [...uses]
    .filter(([name, { path }]) => !isDamaged.has(name) && !existsSync(path))
    .map(([, { subject, remedy }]) => problem(`${subject} is gone`, remedy));
  const checks = [...(await checkWriting(store)), ...damage.map(checkOf), ...gone];
  const text = `${countOf(artifacts, "result")} and ${countOf(files, "input file")} ${quick ? "are there" : "match their digests"}`;
  return checks.length > 0 ? checks : [{ name: "store", status: "ok", text }];
}

/** By key or digest, the latest run that names it. */
function usesIn(store: Store) {
  const uses = new Map<string, { subject: string; path: string; remedy: string }>();
  for (const { id } of listRuns(store).reverse()) {
    for (const [step, key] of finishedKeys(store, id)) {
      const remedy = `Compute it again with: kunar resume ${id}`;
      uses.set(key, { subject: `the result of ${id}/${step}`, path: store.path("artifacts", key), remedy });
    }
    for (const { name, digest } of readPlan(store, id).steps.flatMap(({ files = [] }) => files)) {
      const remedy = `To copy it in again, use kunar run on the experiment of ${id}.`;
      uses.set(digest, { subject: `the copy of ${name}`, path: storedFilePath(store, digest), remedy });
    }
  }
  return uses;
}

function checkWriting(store: Store): Promise<Check[]> {
  return withTemporaryFolder(store, async (folder) => {
    writeFileSync(join(folder, "file"), "");
    linkSync(join(folder, "file"), join(folder, "link"));
    return [];
  }).catch((error: Error) => [
    problem(error.message, "Keep the store where you can write, on a file system with hard links."),
  ]);
}
