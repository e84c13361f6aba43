import { on, once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { readKey } from "../../serve/access.ts";
import { testFolder, writeFiles } from "../support/stores.ts";
import { gate, KEY, post, shouter, sidesOf, startServer } from "./support.ts";

const asForm = { "content-type": "application/x-www-form-urlencoded" };
const asJson = { "content-type": "application/json" };
const get = async (url) => (await fetch(url)).json();

test("JSON, both kinds of form and a query string give the same translation", async () => {
  const { url } = await startServer();
  const fields = { q: "fünf & 100% + ک", source: "de", target: "en" };
  const [query, multipart] = [new URLSearchParams(fields), new FormData()];
  for (const [name, value] of query) multipart.set(name, value);
  const answers = await Promise.all([
    ...[fields, query, multipart].map((body) => post(`${url}/translate`, body)),
    post(`${url}/translate/?${query}`, ""),
    post(`${url}/translate`, { ...fields, format: null, alternatives: "", api_key: "", other: 1 }),
    post(`${url}/translate`, `\uFEFF${JSON.stringify(fields)}`, { "content-type": "Application/JSON; charset=utf-8" }),
  ]);
  expect(answers).toEqual(Array(6).fill({ status: 200, translatedText: "FÜNF & 100% + ک" }));
  expect((await post(`${url}/translate`, `${query}&q=zwei`, asForm)).translatedText).toHaveLength(2);
});

test("the answer has the shape of q, and no more alternatives than the beam holds", async () => {
  const { ask } = await startServer({ beam: 3 });
  const assumed = { confidence: 0, language: "de" };
  expect(await ask({ q: "a\n\nb", source: "auto", alternatives: "1" })).toEqual({
    ...{ status: 200, translatedText: "A\n\nB" },
    ...{ detectedLanguage: assumed, alternatives: ["A!\n\nB!"] },
  });
  expect(await ask({ q: ["", "a"], source: "auto", alternatives: 1e9 })).toEqual({
    ...{ status: 200, translatedText: ["", "A"] },
    ...{ detectedLanguage: [assumed, assumed], alternatives: [[], ["A!", "A!!"]] },
  });
  expect((await ask({ q: "<b>a</b>", format: "html" })).translatedText).toBe("<b>A</b>");
});

test("the routes that clients ask first describe the model", async () => {
  const { url } = await startServer({ charLimit: 50 });
  const [german, english] = [
    { code: "de", name: "German" },
    { code: "en", name: "English" },
  ];
  const listed = [
    { ...german, targets: ["en"] },
    { ...english, targets: [] },
  ];
  expect(await get(`${url}/languages`)).toEqual(listed);
  expect(await (await fetch(`${url}/languages`, { method: "POST" })).json()).toEqual(listed);
  expect(await post(`${url}/detect`, { q: "a" })).toEqual({ status: 200, 0: { confidence: 0, language: "de" } });
  const settings = { charLimit: 50, keyRequired: false, language: { source: german, target: english } };
  expect(await get(`${url}/frontend/settings`)).toMatchObject(settings);
  expect((await fetch(`${url}/translate?q=a`)).status).toBe(405);
  expect(await post(`${url}/translate_file`, {})).toMatchObject({ status: 404, error: expect.any(String) });
});

test("the target language chooses the tag", async () => {
  const byTag = { "<2DE>": "de", "<2CH>": "de-CH", "<law>": "de-CH" };
  const sides = sidesOf({ language: "fr", tags: Object.keys(byTag) }, { language: "de", byTag });
  const { ask } = await startServer({ sides, tag: "<law>" });
  const into = async (target) => (await ask({ q: "a", source: "fr-FR", target })).translatedText;
  expect(await Promise.all(["de", "de_ch", "deu", "de-AT"].map(into))).toEqual([
    "<2DE>A",
    "<law>A",
    "<2DE>A",
    "<2DE>A",
  ]);

  const { offer } = await startServer({ sides });
  expect(offer).toMatchObject({ targets: [{ code: "de" }], warnings: [expect.stringContaining("de-CH is left out")] });
  const oneLanguage = { ...sides, target: { language: "de", byTag: { "<2CH>": "de", "<law>": "de" } } };
  await expect(startServer({ sides: oneLanguage })).rejects.toThrow("Choose one with --tag");
  await expect(startServer({ sides, tag: "<2FR>" })).rejects.toThrow('no tag "<2FR>"');
  const withDefault = { ...oneLanguage, source: { ...sides.source, defaultTag: "<law>" } };
  expect((await startServer({ sides: withDefault })).offer.targets).toMatchObject([{ tag: "<law>" }]);
});

test.each([
  [{}, "missing q"],
  [{ q: [] }, "q must be a text"],
  [{ q: 5 }, "q must be a text"],
  [{ q: [["a"]] }, "q must be a text"],
  [{ q: "a", target: null }, "missing target"],
  [{ q: "a", source: "en", target: "de" }, "en is not supported as the source. Use de."],
  [{ q: "a", target: "en-Deva" }, "en-Deva is not supported"],
  [{ q: "a", format: "pdf" }, "format must be text or html"],
  [{ q: "a", alternatives: -1 }, "alternatives must be a whole number"],
  [{ q: ["😀😀😀", "abc"] }, "request (6) exceeds text limit (5)"],
  [{ q: Array(10_001).fill("") }, "exceeds batch limit"],
])("wrong fields are refused before they reach the model, case %#", async (fields, message) => {
  const { ask, translator } = await startServer({ charLimit: 5 });
  expect(await ask(fields)).toEqual({ status: 400, error: expect.stringContaining(message) });
  expect(translator.calls).toEqual([]);
});

test.each([
  ['{"q": "a"', asJson, 400, "not a JSON object"],
  ["[]", asJson, 400, "not a JSON object"],
  [Buffer.from('{"q": "fünf"}', "latin1"), asJson, 400, "not UTF-8"],
  ["q=f%FCnf&source=de&target=en", asForm, 400, "not UTF-8"],
  ['{"q": "a"}', asForm, 415, "Content-Type: application/json"],
  ["a", {}, 415, "Content-Type: application/json"],
  ["--b\r\nrubbish", { "content-type": "multipart/form-data; boundary=b" }, 400, "malformed"],
  ["q=".padEnd(2_000_000, "a"), asForm, 413, "text limit is 100000"],
])("a wrong body is refused, case %#", async (body, headers, status, message) => {
  const { url } = await startServer();
  expect(await post(`${url}/translate`, body, headers)).toEqual({ status, error: expect.stringContaining(message) });
});

test("no field makes the server fail", async () => {
  const { ask, logged } = await startServer();
  const code = fc.oneof(fc.stringMatching(/^[a-z]{2,4}([-_][a-zA-Z0-9]{1,5}){0,3}$/), fc.jsonValue());
  const wrong = [fc.record({ target: code }), fc.dictionary(fc.constantFrom("q", "format", "alternatives"), code)];
  await fc.assert(
    fc.asyncProperty(fc.oneof(...wrong), async (fields) => {
      expect([200, 400]).toContain((await ask({ q: "a", ...fields })).status);
    }),
  );
  expect(logged).toEqual([]);
});

test.each([
  ["goes on past the limit", `20000\r\n${"a".repeat(0x20000)}\r\n`, 413],
  ["stalls", "1\r\na\r\n", 408],
])("a chunked body that %s is cut off", async (_, chunks, status) => {
  const { url, ask, logged } = await startServer({ charLimit: 5, receiveSeconds: status === 408 ? 0.5 : 30 });
  const socket = connect(new URL(url).port, "127.0.0.1");
  socket.write(`POST /translate HTTP/1.1\r\nhost: localhost\r\ntransfer-encoding: chunked\r\n\r\n${chunks}`);
  expect(await text(socket)).toContain(`HTTP/1.1 ${status}`);
  expect((await ask({ q: "a" })).status).toBe(200);
  expect(logged).toEqual([]);
});

test("a body that is declared too large is refused without waiting for it", async () => {
  const { url } = await startServer();
  const socket = connect(new URL(url).port, "127.0.0.1");
  onTestFinished(() => void socket.destroy());
  socket.write("POST /translate HTTP/1.1\r\nhost: localhost\r\ncontent-length: 10000000\r\n\r\nq=a");
  const start = performance.now();
  let answer = "";
  for await (const [chunk] of on(socket, "data")) {
    answer += chunk;
    if (answer.endsWith("}")) break;
  }
  expect(performance.now() - start).toBeLessThan(900);
  expect(answer).toMatch(/^HTTP.1.1 413.*content-length: \d+.*text limit/is);
});

test("a client that reads only when it has sent everything still learns that it was too much", async () => {
  const { url } = await startServer();
  const socket = connect(new URL(url).port, "127.0.0.1");
  const head = "POST /translate HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\ncontent-length: 10000000\r\n\r\n";
  await promisify(socket.write).call(socket, head + "a".repeat(1e7));
  expect(await text(socket)).toContain("HTTP/1.1 413");
});

test("a body that arrives in many chunks is read whole", async () => {
  const { url } = await startServer();
  const q = "fünf ک".repeat(50);
  const bytes = Buffer.from(JSON.stringify({ q, source: "de", target: "en" }));
  const body = ReadableStream.from([...bytes].map((byte) => Buffer.of(byte)));
  expect((await post(`${url}/translate`, body, asJson)).translatedText).toBe(q.toUpperCase());
});

test("a full queue refuses at once, and a client that hangs up gives up its place", async () => {
  const { open, wait } = gate();
  const { url, ask, translator } = await startServer({ translator: shouter(wait), queueLimit: 1 });
  const leaving = request(`${url}/translate?q=a&source=de&target=en`, { method: "POST" }).on("error", () => {});
  leaving.end();
  await vi.waitUntil(() => translator.calls.length === 1);
  expect((await ask({ q: "b" })).status).toBe(429);
  leaving.destroy();
  await get(`${url}/languages`);
  const staying = ask({ q: "c" });
  await get(`${url}/languages`);
  open();
  expect((await staying).translatedText).toBe("C");
});

test("closing lets a request under way end", async () => {
  const { open, wait } = gate();
  const { ask, close, translator } = await startServer({ translator: shouter(wait) });
  const answer = ask({ q: "a" });
  await vi.waitUntil(() => translator.calls.length === 1);
  const closed = close();
  open();
  expect((await answer).translatedText).toBe("A");
  await closed;
  await expect(ask({ q: "a" })).rejects.toThrow();
});

test("requests to a model with a shortlist never share a batch", async () => {
  const { ask, translator } = await startServer({ exported: { shortlist: true } });
  await Promise.all(Array.from({ length: 20 }, () => ask({ q: "a\nb" })));
  expect(translator.calls).toEqual(Array(20).fill(["a", "b"]));
});

test("without a key, neither another web page nor another host's name is served", async () => {
  const { url, ask } = await startServer();
  const from = async (origin) => (await ask({ q: "a" }, { origin })).status;
  const refused = ["https://example.org", "null", "http://127.0.0.1:1", `${url}.example.org`];
  expect(await Promise.all(refused.map(from))).toEqual([403, 403, 403, 403]);
  expect(await Promise.all([url, "moz-extension://abc"].map(from))).toEqual([200, 200]);
  for (const [host, status] of Object.entries({ "localhost.example.org": 403, "localhost:9000": 200 })) {
    const [response] = await once(request(`${url}/languages`, { headers: { host } }).end(), "response");
    expect(response.resume().statusCode).toBe(status);
  }
});

test("with a key, whoever sends it is served, and nobody else", async () => {
  const { url, ask, translator } = await startServer({ key: KEY });
  for (const api_key of [undefined, "", KEY.slice(1), [KEY], true]) {
    expect(await ask({ q: "a", api_key })).toEqual({ status: 403, error: expect.stringContaining("API key") });
  }
  expect((await post(`${url}/detect`, { q: "a" })).status).toBe(403);
  expect(translator.calls).toEqual([]);
  const origin = "https://example.org";
  expect((await ask({ q: "a", api_key: KEY }, { origin })).translatedText).toBe("A");
  const preflight = await fetch(`${url}/translate`, { method: "OPTIONS", headers: { origin } });
  expect(preflight.headers.get("access-control-allow-origin")).toBe("*");
  for (const path of ["", "languages", "frontend/settings"]) {
    expect(await (await fetch(`${url}/${path}`)).text()).not.toContain(KEY);
  }
});

test("any address but loopback needs a key, from a variable or a file", () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("KUNAR_SERVE_KEY", undefined);
  for (const host of ["127.0.0.1", "localhost", "::1"]) expect(readKey({ host })).toBeUndefined();
  for (const host of ["0.0.0.0", "::", "0", "127.0.0.1.example"])
    expect(() => readKey({ host })).toThrow("needs a key");

  const folder = writeFiles(testFolder(), { saved: `\uFEFF${KEY}\r\n`, empty: "", wide: Buffer.from(KEY, "utf16le") });
  const fromFile = (name) => () => readKey({ host: "::", keyFile: join(folder, name) });
  expect(fromFile("saved")()).toBe(KEY);
  for (const name of ["empty", "wide"]) expect(fromFile(name)).toThrow("at least 16 ASCII characters");
  expect(fromFile(KEY)).toThrow(/^Cannot read the file that --key-file names \(ENOENT\)\.$/);

  vi.stubEnv("KUNAR_SERVE_KEY", KEY);
  expect(readKey({ host: "::" })).toBe(KEY);
  vi.stubEnv("KUNAR_SERVE_KEY", "");
  expect(() => readKey({ host: "localhost" })).toThrow("at least 16");
});
