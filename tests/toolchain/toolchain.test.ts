import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { installOnce } from "../../toolchain/cache.ts";
import { downloadProgram } from "../../toolchain/conda.ts";
import { chooseDevice } from "../../toolchain/device.ts";
import { torchEnvironment } from "../../toolchain/libtorch.ts";
import { temporalProgram } from "../../toolchain/temporal.ts";
import { temporaryFolder } from "../support/step.ts";

beforeEach(() => void vi.stubEnv("KUNAR_CACHE", temporaryFolder()));
afterEach(() => vi.unstubAllEnvs());

test("two callers install once, and an interrupted installation starts afresh", async () => {
  const install = (name) => async (folder) => {
    mkdirSync(folder);
    writeFileSync(join(folder, name), "");
    if (name === "half") throw new Error("cut off");
  };
  await expect(installOnce("tool", install("half"))).rejects.toThrow("cut off");
  const whole = vi.fn(install("whole"));
  const [folder] = await Promise.all([installOnce("tool", whole), installOnce("tool", whole)]);
  expect(whole).toHaveBeenCalledOnce();
  expect(readdirSync(folder).sort()).toEqual([".installed", "whole"]);
});

test("a downloaded program is kept only if it matches its checksum", async () => {
  const checksum = `${createHash("sha256").update("program").digest("hex")}\n`;
  const files = { "/good": "program", "/good.sha256": checksum, "/cut": "prog", "/cut.sha256": checksum };
  const server = createServer(({ url }, response) => response.writeHead(url in files ? 200 : 404).end(files[url]));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const folder = temporaryFolder();
  const download = (name) => downloadProgram(`http://127.0.0.1:${server.address().port}/${name}`, folder, name);

  await download("good");
  expect(readFileSync(join(folder, "good"), "utf8")).toBe("program");
  expect(statSync(join(folder, "good")).mode & 0o100).toBeTruthy();
  await expect(download("cut")).rejects.toThrow("does not match its checksum");
  await expect(download("absent")).rejects.toThrow(/HTTP 404.*put absent on the PATH/);
  expect(existsSync(join(folder, "cut"))).toBe(false);
});

test("settings that name what is not there say so", async () => {
  await expect(temporalProgram({ temporal: "/nowhere/temporal" })).rejects.toThrow('"/nowhere/temporal" was not found');
  const pytorch = temporaryFolder();
  await expect(torchEnvironment({ device: "cpu", threads: 1, pytorch })).rejects.toThrow("is no PyTorch installation");
  vi.stubEnv("CUDA_VISIBLE_DEVICES", "");
  expect(chooseDevice("auto")).toBe("cpu");
  expect(() => chooseDevice("cuda")).toThrow("finds 0 cards");
});
