import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { digestOf } from "../store/digest.ts";
import { namesIn, replaceFile, unlessMissing } from "../store/disk.ts";
import { cacheFolder } from "../toolchain/cache.ts";
import { packageRoot } from "../toolchain/package-root.ts";

/** Bundling takes seconds, so the result is kept until the workflows, or the SDK's version, change. */
export async function workflowBundle(): Promise<{ code: string }> {
  const folder = fileURLToPath(new URL("../workflows", import.meta.url));
  const sources = [`${packageRoot}/package.json`, ...namesIn(folder).map((name) => `${folder}/${name}`)];
  const digest = digestOf(sources.map((path) => readFileSync(path, "utf8")));
  const path = join(cacheFolder(), "workflows", `${digest.slice(0, 16)}.js`);
  const kept = unlessMissing(() => readFileSync(path, "utf8"));
  if (kept) return { code: kept };

  const { code } = await bundleWorkflowCode({ workflowsPath: `${folder}/index.js`, logger: new DefaultLogger("WARN") });
  try {
    replaceFile(path, code);
  } catch {
    // A cluster's compute nodes may have the cache read-only.
  }
  return { code };
}
