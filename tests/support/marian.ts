// The models that scripts/reference/marian.py wrote, and a hub on loopback that serves them.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { importMarian } from "../../model/published/import-marian.ts";
import { testFolder } from "./stores.ts";

export const marianFolder = (name) => fileURLToPath(new URL(`../fixtures/marian/${name}`, import.meta.url));

/** By model, what transformers computed. */
export const recorded = JSON.parse(readFileSync(marianFolder("expected.json"), "utf8"));

export function copyOfMarian(name) {
  const folder = join(testFolder(), name);
  cpSync(marianFolder(name), folder, { recursive: true });
  return folder;
}

export async function imported(from) {
  const folder = testFolder();
  const files = readdirSync(from).map((name) => ({ name, path: join(from, name) }));
  return { folder, ...(await importMarian(files, folder, { name: "tests/tiny", revision: "1" })) };
}

const urdu = "ایک دو تین چار لال نیلا گھر پانی آم کتاب".split(" ");
const english = "one two three four red blue house water mango book".split(" ");

/** The parent's words in another script. */
export const urduPairs = (count) =>
  Array.from({ length: count }, (_, index) => {
    const digits = [...String(100 + ((index * 377) % 900))];
    return [`${digits.map((digit) => urdu[digit]).join(" ")}۔`, `${digits.map((digit) => english[digit]).join(" ")}.`];
  });

async function listen(answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

const hashOf = (kind, ...parts) => parts.reduce((hash, part) => hash.update(part), createHash(kind)).digest("hex");
const isLarge = (file) => /\.(bin|safetensors)$/.test(file);

/** Like the real one, it sends requests for large files on to another origin. */
export class Hub {
  name = "tests/opus-mt-hi-en";
  /** Each one's files by name, the latest last. */
  commits = new Map();
  /** `{ server, path, range, authorization }` for each request. */
  requests = [];
  /** What goes wrong with the next requests for a large file: "cut" or "changed". */
  faults = [];

  static async forThisTest() {
    const hub = new Hub();
    const answerAs = (server) => (request, response) => {
      const { range, authorization } = request.headers;
      hub.requests.push({ server, path: request.url, range, authorization });
      hub.answer(server, request, response);
    };
    hub.storage = await listen(answerAs("storage"));
    return Object.assign(hub, await listen(answerAs("hub")));
  }

  publish(model, changes = {}) {
    const folder = marianFolder(model);
    const files = Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
    for (const [name, text] of Object.entries(changes)) files[name] = Buffer.from(text);
    const commit = hashOf("sha1", String(this.commits.size));
    this.commits.set(commit, files);
    return commit;
  }

  answer(server, request, response) {
    const [, revision, file] = new RegExp(`/${this.name}/(?:revision|resolve)/(\\w+)/?([^?]*)`).exec(request.url) ?? [];
    const sha = revision === "main" ? [...this.commits.keys()].at(-1) : revision;
    const files = this.commits.get(sha);
    if (!files) return response.writeHead(401).end();
    if (request.url.startsWith("/api/")) {
      const siblings = Object.entries(files).map(([rfilename, bytes]) => ({
        rfilename,
        size: bytes.length,
        blobId: isLarge(rfilename) ? sha : hashOf("sha1", `blob ${bytes.length}\0`, bytes),
        lfs: isLarge(rfilename) ? { sha256: hashOf("sha256", bytes) } : undefined,
      }));
      return response.end(JSON.stringify({ sha, siblings }));
    }
    if (!isLarge(file)) return response.end(files[file]);
    if (server === "hub") return response.writeHead(302, { location: this.storage.origin + request.url }).end();

    const fault = this.faults.shift();
    const bytes = fault === "changed" ? Buffer.from(files[file]).reverse() : files[file];
    const start = Number(/\d+/.exec(request.headers.range ?? "0"));
    const part = start > 0 ? { "content-range": `bytes ${start}-${bytes.length - 1}/${bytes.length}` } : {};
    response.writeHead(start > 0 ? 206 : 200, { etag: `"${sha}"`, "content-length": bytes.length - start, ...part });
    if (fault !== "cut") return response.end(bytes.subarray(start));
    response.write(bytes.subarray(0, 5000), () => setTimeout(() => response.destroy(), 200));
  }
}
