// What serving costs beside the library. On Linux, after a build: npx jiti bench/serve.ts MODEL TEXT [PASSES] [THREADS]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { openTranslator } from "../cli/open-translator.ts";
import { unlessMissing } from "../store/disk.ts";
import { packageRoot } from "../toolchain/package-root.ts";
import { ProcessWatch } from "./process-watch.ts";

const CLIENTS = 50;
const LONE_REQUESTS = 100;

const [model, text, passes = "3", threads = String(availableParallelism())] = process.argv.slice(2);
if (!model || !text) throw new Error("Give a model's folder and a text file with a sentence on each line.");
const lines = readFileSync(text, "utf8").split(/\r?\n/).filter(Boolean);
const few = lines.slice(0, LONE_REQUESTS);

/** Of a process and its descendants. `ps` gives only whole seconds. */
function usageOf(pid: number) {
  const watch = new ProcessWatch();
  const ticks = watch.look(pid).flatMap((id) => {
    const stat = unlessMissing(() => readFileSync(`/proc/${id}/stat`, "utf8"));
    return stat?.split(") ")[1]?.split(" ").slice(11, 13) ?? [];
  });
  return { seconds: ticks.reduce((sum, count) => sum + +count / 100, 0), megabytes: watch.peakBytes / 1e6 };
}

const rows: object[] = [];

/** Each of `clients` takes the next group when it has its answer. */
async function measure(
  name: string,
  pid: number,
  { groups, clients }: { groups: string[][]; clients: number },
  translate: (group: string[]) => Promise<string[]>,
): Promise<string[]> {
  const [before, start] = [usageOf(pid), performance.now()];
  const [waiting, answers, latencies] = [groups.entries(), [] as string[][], [] as number[]];
  async function client(): Promise<void> {
    for (const [index, group] of waiting) {
      const sent = performance.now();
      answers[index] = await translate(group);
      latencies.push(performance.now() - sent);
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  const [seconds, after, { length }] = [(performance.now() - start) / 1000, usageOf(pid), groups.flat()];
  const quantile = (share: number) => +latencies.sort((a, b) => a - b)[Math.floor(share * groups.length)]!.toFixed(1);
  rows.push({
    name,
    "sentences/s": Math.round(length / seconds),
    "CPU ms/sentence": +((1000 * (after.seconds - before.seconds)) / length).toFixed(2),
    "median ms": quantile(0.5),
    "95% ms": quantile(0.95),
    MB: Math.round(after.megabytes),
  });
  return answers.flat();
}

const singly = (sentences: string[], clients: number) => ({ groups: sentences.map((line) => [line]), clients });

const translator = await openTranslator(model, +threads);
const direct = (group: string[]) => translator.translate(group);
await direct(lines);
const expected = await measure("library, one call", process.pid, { groups: [lines], clients: 1 }, direct);
await measure("library, one by one", process.pid, singly(few, 1), direct);
await translator.free();

const command = [join(packageRoot, "bin", "kunar.js"), "serve", model, "--port", "0", "--threads", threads, "--json"];
const server = spawn(process.execPath, command, { stdio: ["ignore", "pipe", "inherit"] });
try {
  const { url, source, targets } = JSON.parse((await once(server.stdout, "data"))[0]);
  // The clients share the cores with the server, and `fetch` takes several times as much of them.
  const options = {
    method: "POST",
    agent: new Agent({ keepAlive: true }),
    headers: { "content-type": "application/json" },
  };
  async function served(q: string[]): Promise<string[]> {
    const body = JSON.stringify({ q, source, target: targets[0], api_key: process.env.KUNAR_SERVE_KEY });
    const [response] = await once(request(`${url}/translate`, options).end(body), "response");
    const { translatedText, error } = (await json(response)) as { translatedText: string[]; error?: string };
    if (error) throw new Error(error);
    return translatedText;
  }
  // The first pass starts the processes and warms them up, as the library's first call did.
  let differing = 0;
  for (let pass = 0; pass <= +passes; pass++) {
    const name = `serve, ${CLIENTS} clients, ${pass === 0 ? "cold" : `pass ${pass}`}`;
    const answers = await measure(name, server.pid!, singly(lines, CLIENTS), served);
    differing += answers.filter((answer, index) => answer !== expected[index]).length;
  }
  await measure("serve, one client", server.pid!, singly(few, 1), served);
  console.table(rows);
  console.log(`${differing} of ${lines.length * (+passes + 1)} answers differ from the library's.`);
} finally {
  server.kill();
}
