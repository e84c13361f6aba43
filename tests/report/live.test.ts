import { once } from "node:events";
import { statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { differencesOf } from "../../report/data/differences.ts";
import { readRecord } from "../../report/data/record.ts";
import { comparePage } from "../../report/live/compare-page.ts";
import { wholePage } from "../../report/live/frame.ts";
import { serveStore } from "../../report/live/server.ts";
import { filesIn } from "../../store/disk.ts";
import { thisProcess } from "../../store/processes.ts";
import { writeProgress } from "../../store/progress.ts";
import { announceWorker } from "../../workers/worker-record.ts";
import { browserTest, openInBrowser } from "../support/browser.ts";
import { Project, until } from "../support/project.ts";
import { newStore, testFolder, writeFiles } from "../support/stores.ts";
import { range, smallPlan, stageRun } from "./staged-run.ts";
import { runFilledWith, syntax } from "./support.ts";

async function serve(store) {
  const served = await serveStore(store);
  onTestFinished(served.close);
  return served;
}

async function ask(url, options = {}) {
  const [response] = await once(request(url, options).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function finishedRun(store, options, chrfs, reference) {
  const staged = await stageRun(store, smallPlan(options));
  staged.start();
  await staged.finishTraining(range(1, 5));
  await staged.finishComparison(chrfs, reference);
  staged.end("completed");
}

const overflowing = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("html, .card:not(.graph), td, th")]
      .filter((box) => box.scrollWidth > box.clientWidth + 1)
      .map((box) => box.outerHTML.slice(0, 80)),
  );

test("nothing is served without the secret or to another host's name, and nothing is written", async () => {
  const store = newStore();
  await finishedRun(store, {}, [20, 45]);
  const stamps = () =>
    filesIn(store.home).flatMap((file) =>
      file.startsWith("leases/worker") ? [] : [[file, statSync(join(store.home, file)).mtimeMs]],
    );
  const before = stamps();
  const { url } = await serve(store);
  const { origin, hostname, pathname } = new URL(url);
  expect(hostname).toBe("127.0.0.1");
  for (const [address, options, status] of [
    [`${origin}/`, {}, 403],
    [`${origin}/run?id=trial-1`, {}, 403],
    [`${url.slice(0, -2)}/`, {}, 403],
    [url, { headers: { host: "localhost.example.org" } }, 403],
    [url, { method: "POST" }, 405],
    [url, { path: `${pathname}../runs/trial-1/plan.json` }, 404],
    [`${url}run?id=../runs/other`, {}, 404],
  ]) {
    expect(await ask(address, options)).toMatchObject({ status, body: expect.not.stringContaining("trial") });
  }
  for (const page of ["", "run?id=trial-1", "compare?first=trial-1&second=trial", "report?id=trial-1"]) {
    const { status, headers, body } = await ask(url + page, { headers: { host: "localhost:9000" } });
    expect([status, headers["referrer-policy"]]).toEqual([200, "no-referrer"]);
    expect(body).toContain("45.0");
    expect(body).not.toContain(pathname);
  }
  expect(stamps()).toEqual(before);
});

test("only the parts that changed are sent again", async () => {
  const store = newStore();
  const staged = await stageRun(store);
  staged.start();
  staged.validate(range(1, 5000));
  const address = `${(await serve(store)).url}run?id=trial-1`;
  const digests = [...(await ask(address)).body.matchAll(/data-digest="(\w+)"/g)].map(([, digest]) => digest);
  writeProgress(store, "trial-1", "model", { done: 7, total: 10, unit: "updates" });
  const { body } = await ask(address, { headers: { "kunar-parts": digests.join() } });
  expect(body).toContain("7 of 10 updates");
  expect(body.length).toBeLessThan(2000);
});

test("runs differ by whole values, also where what is shown of them is the same", async () => {
  const store = newStore();
  const records = [];
  for (const [folder, source] of [
    ["/a", 0.1],
    ["/b", 0.2],
  ]) {
    const plan = smallPlan({ parameters: { data: `${folder}/corpus`, same: 1 }, wordDropout: { source, target: 0 } });
    plan.steps[0].files = [{ name: "urdu.en", digest: `${source}` }];
    records.push(readRecord(store, (await stageRun(store, plan)).run));
  }
  expect(differencesOf(records)).toEqual({
    groups: [
      { title: "parameters", differences: [{ name: "data", values: ["…/corpus", "…/corpus (not the same)"] }] },
      { title: "read urdu", differences: [{ name: "file urdu.en", values: ["0.1", "0.2"] }] },
      { title: "train model", differences: [{ name: "wordDropout.source", values: ["0.1", "0.2"] }] },
    ],
    alone: [[], []],
  });
});

browserTest("a run's page follows it, and keeps the reader's place, folds and search", async () => {
  const store = newStore();
  const staged = await stageRun(store);
  staged.start();
  const server = { pid: 1, ui: "http://127.0.0.1:8233" };
  announceWorker(store, { process: thisProcess(), namespace: "default", server });
  const served = await serve(store);
  const { page, problems } = await openInBrowser(`${served.url}run?id=trial-1`, {
    viewport: { width: 900, height: 400 },
  });
  expect(await page.getByText("Open in Temporal").getAttribute("href")).toBe(
    `${server.ui}/namespaces/default/workflows/trial-1%40${store.id}`,
  );
  const step = page.locator("#step-split-urdu");
  await step.locator("summary").click();
  await step.evaluate((element) => element.scrollIntoView());
  const [{ y }, scrolled] = [await step.boundingBox(), await page.evaluate(() => scrollY)];

  staged.validate([1, 2]);
  await staged.finishComparison([20, 45]);
  await page.getByText("Best so far: update 2").waitFor({ timeout: 60_000 });
  await page.locator("#translations").waitFor({ timeout: 60_000 });
  expect(await page.evaluate(() => scrollY)).toBeGreaterThan(scrolled + 500);
  expect(Math.abs((await step.boundingBox()).y - y)).toBeLessThan(2);

  await page.getByRole("searchbox").fill("کھولو 7");
  await staged.finishTraining([1, 2, 3]);
  staged.end("completed");
  await page.getByText("Chosen: update 3").waitFor({ timeout: 60_000 });
  await page.locator("#now").waitFor({ state: "detached" });
  expect(await step.getAttribute("open")).toBe("");
  expect(await page.locator(".sentences li").count()).toBe(1);
  expect(await page.evaluate(() => document.activeElement.value)).toBe("کھولو 7");

  // What was patched together reads as a page that was loaded whole.
  await page.getByRole("searchbox").fill("");
  const patched = await page.locator("#page").textContent();
  await page.reload();
  expect(patched).toBe(await page.locator("#page").textContent());
  expect(problems).toEqual([]);
  served.close();
  await page.getByText("no longer live").waitFor();
});

browserTest("the list gains new runs, and leads to two of them compared", async () => {
  const store = newStore();
  const { url } = await serve(store);
  const { page, problems } = await openInBrowser(url);
  await page.getByText("There are none yet").waitFor();
  const note = syntax.join("");
  await finishedRun(store, { parameters: { note }, dropout: 0.1 }, [20, 45]);
  await finishedRun(store, { dropout: 0.3 }, [20, 50]);
  await finishedRun(store, { dropout: 0.4 }, [20, 70], "Another sentence.");
  await page.getByText("70.0").waitFor();
  expect(await page.locator(".runs h3").allTextContents()).toEqual(["trial-3", "trial-2", "trial-1"]);
  await page.setViewportSize({ width: 380, height: 800 });
  expect(await overflowing(page)).toEqual([]);

  await page.getByLabel("First run").selectOption("trial-1");
  await page.getByLabel("Second run").selectOption("trial-2");
  await page.getByRole("button", { name: "Compare" }).click();
  await page.locator(".differences").waitFor();
  expect(await page.locator(".differences tbody td").allTextContents()).toEqual([
    expect.stringContaining(syntax[0]),
    "not set",
    "0.1",
    "0.3",
  ]);
  expect(await page.locator(".better").allTextContents()).toEqual(["+2.5", "+5.0", "−5.0"]);
  expect(await page.locator(".line.first, .line.second").count()).toBe(4);

  await page.goto(`${url}compare?first=trial-1&second=trial-3`);
  await page.getByText("scored on different sentences").waitFor();
  expect(await page.locator(".better").count()).toBe(0);
  expect(problems).toEqual([]);
});

browserTest("in a comparison, syntax stays text and long names overflow nothing", async () => {
  const name = syntax.join("") + "unbroken".repeat(25);
  const differences = { groups: [{ title: name, differences: [{ name, values: [name, name] }] }], alone: [[name], []] };
  const compared = wholePage(comparePage([runFilledWith(name), runFilledWith(name)], differences));
  const { page } = await openInBrowser(join(writeFiles(testFolder(), { "page.html": compared }), "page.html"));
  expect(await page.locator("h1 bdi").allTextContents()).toEqual([name, name]);
  expect(await page.locator("script, style, img, [onfocus]").count()).toBe(2);
  for (const width of [1280, 380]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await overflowing(page), `at ${width} px`).toEqual([]);
  }
});

test("the command prints its address, refuses a taken port, and ends on Ctrl-C", async () => {
  const project = Project.forThisTest({});
  const { child, output, result } = project.start("ui");
  onTestFinished(() => void child.kill());
  const url = await until(() => output.stdout.trim());
  expect((await ask(url)).body).toContain("There are none yet");
  expect((await project.kunar("ui", "--port", new URL(url).port)).stderr).toContain("EADDRINUSE");
  child.kill("SIGINT");
  expect((await result).code).toBe(0);
});
