import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { opusStep } from "../../activities/steps/opus.ts";
import { pinOpus } from "../../activities/submission/opus-pins.ts";
import { download } from "../../datasets/download.ts";
import { listReleases } from "../../datasets/opus/catalogue.ts";
import { chooseArchives } from "../../datasets/opus/choose.ts";
import { withDownloadFolder } from "../../store/downloads.ts";
import { Store } from "../../store/store.ts";
import { mosesZip, OpusServer } from "../support/opus-server.ts";
import { allRows, runStep, temporaryFolder } from "../support/step.ts";

const hindi = { source: "hi", target: "en" };
const sides = { hi: ["एक", "दो"], en: ["one", "two"] };

describe("choosing", () => {
  const releases = [
    ["Tatoeba", "v2", true],
    ["TED2020", "v1", true],
    ["Tatoeba", "v1", false],
    ["Retired", "v1", false],
  ].map(([corpus, version, latest]) => ({ corpus, version, latest }));
  const choose = (request, from = releases) =>
    chooseArchives(from, { ...hindi, ...request }).map(({ corpus, version }) => `${corpus} ${version}`);

  test.each([
    [{}, ["TED2020 v1", "Tatoeba v2"]],
    [{ exclude: ["TED2020"] }, ["Tatoeba v2"]],
    [{ include: ["Tatoeba"], versions: { Tatoeba: "v1" } }, ["Tatoeba v1"]],
    [{ versions: { Retired: "v1" } }, ["Retired v1", "TED2020 v1", "Tatoeba v2"]],
  ])("%j, in whatever order OPUS lists them", (request, chosen) => {
    const shuffled = fc.shuffledSubarray(releases, { minLength: releases.length });
    fc.assert(fc.property(shuffled, (from) => void expect(choose(request, from)).toEqual(chosen)));
  });

  test.each([
    [{ include: ["tatoeba"] }, 'Did you mean "Tatoeba"? It has: Retired, TED2020, Tatoeba.'],
    [{ exclude: ["Europarl"] }, "Choose from: Retired, TED2020, Tatoeba."],
    [{ versions: { Tatoeba: "v9" } }, 'Tatoeba has no v9 version for hi and en. Set one in "versions": v2, v1.'],
    [{ include: ["Retired"] }, "Retired has no latest version"],
    [{ include: ["TED2020"], exclude: ["TED2020"] }, "no corpus is left"],
  ])("%j is refused", (request, message) => {
    expect(() => choose(request)).toThrow(message);
  });

  test("a pair that OPUS lacks is named", () => {
    expect(() => choose({}, [])).toThrow("OPUS has no corpus for hi and en");
  });
});

test("the list is asked for again after a cut, a 503 and a 429", async () => {
  const server = await OpusServer.forThisTest();
  const url = server.origin + server.publish("Books", "v1", sides);
  server.faults["/opusapi/"] = [{ cutAfter: 10 }, { status: 503 }, { status: 429 }];
  expect(await listReleases(server.api, hindi)).toEqual([
    { corpus: "Books", version: "v1", url, kilobytes: 1, pairs: 2, latest: true },
  ]);
  server.faults["/opusapi/"] = [{ status: 200, body: "<html>Help</html>" }];
  await expect(listReleases(server.api, hindi)).rejects.toThrow("the answer is not a list of corpora");
});

describe("downloading", () => {
  const patience = { attempts: 3, firstWaitMs: 1, longestWaitMs: 2000 };
  const [text, newer] = ["0123456789".repeat(10), "abcdefghij".repeat(10)];

  async function serving(...faults) {
    const server = await OpusServer.forThisTest();
    server.files.set("/a", Buffer.from(text));
    server.faults["/a"] = faults;
    const folder = temporaryFolder();
    const get = async () => readFileSync(await download(`${server.origin}/a`, folder, { patience }), "utf8");
    return { server, get, ranges: () => server.requests.map(({ range }) => range) };
  }

  test("goes on from each cut for as long as bytes come, and then is not repeated", async () => {
    const { get, ranges } = await serving(...Array(4).fill({ cutAfter: 20 }));
    expect([await get(), await get()]).toEqual([text, text]);
    expect(ranges()).toEqual([undefined, "bytes=20-", "bytes=40-", "bytes=60-", "bytes=80-"]);
  });

  test("what a failed download left is continued, not taken for whole", async () => {
    const { get, ranges } = await serving({ cutAfter: 30 }, ...Array(3).fill({ status: 502 }));
    await expect(get()).rejects.toThrow("502 Bad Gateway (3 attempts)");
    expect(await get()).toBe(text);
    expect(ranges().at(-1)).toBe("bytes=30-");
  });

  test.each([{}, { ignoreIfRange: true }, { noValidator: true }])(
    "starts over if the file changed: %j",
    async (how) => {
      const before = () => server.files.set("/a", Buffer.from(newer));
      const { server, get } = await serving({ ...how, cutAfter: 30 }, { ...how, before });
      expect(await get()).toBe(newer);
    },
  );

  test("waits as long as Retry-After says, within reason", async () => {
    const { server, get } = await serving({ status: 429, headers: { "retry-after": "1" } });
    await get();
    expect(server.requests[1].time - server.requests[0].time).toBeGreaterThan(950);
    const tomorrow = new Date(Date.now() + 86_400_000).toUTCString();
    const later = await serving({ status: 503, headers: { "retry-after": tomorrow } });
    await expect(later.get()).rejects.toThrow(/asks for a wait of 86\d+ s/);
  });

  test("any run of faults ends in the file's own bytes", async () => {
    const fault = fc.oneof(
      fc.record({ cutAfter: fc.nat(110), ignoreRange: fc.boolean(), noValidator: fc.boolean() }),
      fc.record({ status: fc.constantFrom(416, 429, 500, 503) }),
    );
    const { server } = await serving();
    const property = fc.asyncProperty(fc.array(fault, { maxLength: 4 }), async (faults) => {
      server.faults["/a"] = [...faults];
      const path = await download(`${server.origin}/a`, temporaryFolder(), { patience: { ...patience, attempts: 9 } });
      expect(readFileSync(path, "utf8")).toBe(text);
    });
    await fc.assert(property, { numRuns: 20 });
  });
});

describe("the step", () => {
  async function prepared() {
    const server = await OpusServer.forThisTest();
    const store = new Store(temporaryFolder());
    const run = async (request) =>
      runStep(opusStep, {
        options: await pinOpus(store, "trial", request, server.api),
        withDownloadFolder: (url, use) => withDownloadFolder(store, url, new AbortController().signal, use),
      });
    return { server, run, path: server.publish("Books", "v1", sides) };
  }

  test("each side gets its own language, whichever code sorts first, from one download", async () => {
    const { server, run, path } = await prepared();
    server.publish("bible-uedin", "v3", { hi: ["तीन"], en: ["three"] });
    const [forth, back] = await Promise.all([run(hindi), run({ source: "en", target: "hi" })]);
    const rowsOf = async ({ output }) =>
      (await allRows(output("corpus"), ["source", "target", "corpus"])).map(Object.values).join(" ");
    expect(await rowsOf(forth)).toBe("एक,one,Books दो,two,Books तीन,three,bible-uedin");
    expect(await rowsOf(back)).toBe("one,एक,Books two,दो,Books three,तीन,bible-uedin");
    expect((await allRows(forth.output("corpus")))[1].origin).toBe("Books-v1.zip/Books.en-hi.hi:2");
    expect(forth.summary).toMatchObject({
      rows: 3,
      byCorpus: { Books: 2, "bible-uedin": 1 },
      versions: { Books: "v1" },
    });
    expect(server.requestsFor(path)).toHaveLength(1);
  });

  test.each([
    ["404 Not Found", undefined],
    ["cut short or damaged", mosesZip("Books", sides).subarray(0, 200)],
    ["has 2 lines", mosesZip("Books", { ...sides, en: ["one"] })],
    ["expected one file of hi text", mosesZip("Books", { ur: ["ایک"], en: ["one"] })],
  ])("a broken corpus is named, and fetched afresh next time: %s", async (cause, bytes) => {
    const { server, run, path } = await prepared();
    server.files.set(path, bytes);
    await expect(run(hindi)).rejects.toThrow(new RegExp(`^Books v1 .*${cause}.*exclude: \\["Books"\\]`));
    expect(server.requestsFor(path)).toHaveLength(1);
    server.files.set(path, mosesZip("Books", sides));
    expect((await run(hindi)).summary.rows).toBe(2);
  });
});
