// OPUS's API and file store, on loopback.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { strToU8, zipSync } from "fflate";
import { onTestFinished } from "vitest";

export function mosesZip(corpus, sides) {
  const pair = Object.keys(sides).sort().join("-");
  const members = Object.entries(sides).map(([code, lines]) => [`${corpus}.${pair}.${code}`, `${lines.join("\n")}\n`]);
  const others = [
    ["README", "About"],
    ["LICENSE", "Terms"],
    [`${corpus}.${pair}.ids`, "1\n"],
  ];
  return zipSync(Object.fromEntries([...others, ...members].map(([name, text]) => [name, strToU8(text)])));
}

export class OpusServer {
  rows = [];
  files = new Map();
  /** `{ path, range, status, time }` for each request. */
  requests = [];
  /**
   * By path, what goes wrong with the next requests, one entry each: `{ status, headers, body }`, `{ cutAfter }`,
   * `{ ignoreRange }`, `{ ignoreIfRange }`, `{ noValidator }`, or `{ before }`, a function to call first.
   */
  faults = {};

  static async forThisTest() {
    const opus = new OpusServer();
    const server = createServer((request, response) => opus.answer(request, response)).listen(0, "127.0.0.1");
    await once(server, "listening");
    opus.origin = `http://127.0.0.1:${server.address().port}`;
    opus.api = `${opus.origin}/opusapi/`;
    opus.close = () => server.close().closeAllConnections();
    onTestFinished(opus.close);
    return opus;
  }

  /** Makes this the corpus's latest version, and returns the archive's path. `sides` has lines by language. */
  publish(corpus, version, sides) {
    const [source, target] = Object.keys(sides).sort();
    const path = `/OPUS-${corpus}/${version}/moses/${source}-${target}.txt.zip`;
    this.files.set(path, mosesZip(corpus, sides));
    for (const row of this.rows)
      if (row.corpus === corpus && row.source === source && row.target === target) row.latest = "False";
    const counts = { documents: "", source_tokens: "", target_tokens: "", size: 1 };
    const common = { corpus, version, source, target, latest: "True", id: this.rows.length, ...counts };
    this.rows.push(
      { ...common, preprocessing: "moses", url: this.origin + path, alignment_pairs: sides[source].length },
      { ...common, preprocessing: "xml", url: `${this.origin}/alignment.xml.gz`, alignment_pairs: "" },
    );
    return path;
  }

  requestsFor(path) {
    return this.requests.filter((request) => request.path === path);
  }

  answer({ url, headers }, response) {
    const { pathname: path, searchParams } = new URL(url, this.origin);
    const fault = this.faults[path]?.shift() ?? {};
    fault.before?.();
    const reply = fault.status
      ? fault
      : path === "/opusapi/"
        ? this.list(searchParams)
        : this.file(path, headers, fault);
    this.requests.push({ path, range: headers.range, status: reply.status, time: Date.now() });
    const body = Buffer.from(reply.body ?? "");
    response.writeHead(reply.status, { ...reply.headers, "content-length": body.length });
    if (fault.cutAfter === undefined) response.end(body);
    // The pause lets the client take in what was sent.
    else response.write(body.subarray(0, fault.cutAfter), () => setTimeout(() => response.destroy(), 50));
  }

  list(query) {
    const [source, target] = [query.get("source"), query.get("target")].sort();
    const wanted = Object.entries({ source, target, preprocessing: query.get("preprocessing") });
    const corpora = this.rows.filter((row) => wanted.every(([name, value]) => value === null || row[name] === value));
    return { status: 200, body: JSON.stringify({ corpora }) };
  }

  file(path, asked, { ignoreRange, ignoreIfRange, noValidator }) {
    const body = this.files.get(path);
    if (!body) return { status: 404 };
    const etag = `"${createHash("md5").update(body).digest("hex")}"`;
    const headers = noValidator ? {} : { etag };
    const isSame = ignoreIfRange || (asked["if-range"] ?? etag) === etag;
    if (!asked.range || ignoreRange || !isSame) return { status: 200, headers, body };
    const start = Number(/\d+/.exec(asked.range)[0]);
    if (start >= body.length) return { status: 416 };
    const range = `bytes ${start}-${body.length - 1}/${body.length}`;
    return { status: 206, headers: { ...headers, "content-range": range }, body: body.subarray(start) };
  }
}
