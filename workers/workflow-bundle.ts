import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { digestOf } from "../store/digest.ts";
import { namesIn, readJson, replaceFile } from "../store/disk.ts";
import type { Store } from "../store/store.ts";
import { packageRoot } from "../toolchain/package-root.ts";

/** Bundling takes seconds, so the result is kept until the workflows, or the SDK's version, change. */
export async function workflowBundle(store: Store): Promise<{ code: string }> {
  const folder = fileURLToPath(new URL("../workflows", import.meta.url));
  const sources = [`${packageRoot}/package.json`, ...namesIn(folder).map((name) => `${folder}/${name}`)];
  const digest = digestOf(sources.map((path) => readFileSync(path, "utf8")));
  const path = store.path("local", "workflows.json");
  const kept = readJson<{ digest: string; code: string }>(path);
  if (kept?.digest === digest) return { code: kept.code };

  const { code } = await bundleWorkflowCode({ workflowsPath: `${folder}/index.js`, logger: new DefaultLogger("WARN") });
  replaceFile(path, JSON.stringify({ digest, code }));
  return { code };
}
