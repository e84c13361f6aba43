// The process that sends one run to MLflow in the background. Its arguments are the store and the run.
import { findRun } from "../../store/runs.ts";
import { Store } from "../../store/store.ts";
import type { News } from "./follow.ts";
import { chosenServer } from "./server.ts";

const [home, id] = process.argv.slice(2);
const finish = new AbortController();
process.on("SIGTERM", () => finish.abort());

let lastLine: string | undefined;
function log(line: string): void {
  if (line !== lastLine) console.error(`${new Date().toISOString()} ${id}: ${line}`);
  lastLine = line;
}

function onNews(news: News): void {
  log(news.problem ?? `sent as ${news.receipt.status} to ${news.receipt.url}`);
  // The command that started this may be gone.
  if (process.connected) process.send!(news, () => {});
}

try {
  // Only now, so that a SIGTERM that comes while it loads still gets its last try.
  const { followAndSend } = await import("./follow.ts");
  const store = new Store(home);
  await followAndSend(store, findRun(store, id), chosenServer()!, { onNews, finish: finish.signal });
} catch (error) {
  log((error as Error).message);
  log(`gave up. Send the rest with: kunar track ${id}`);
  process.exitCode = 1;
}
