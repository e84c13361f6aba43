import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { installOnce, withoutInstalling } from "../../toolchain/cache.ts";
import { downloadProgram } from "../../toolchain/conda.ts";
import { assumingDevice, chooseDevice } from "../../toolchain/device.ts";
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

test("without a card, the CUDA build is asked for under an assumed driver, and never when only looking", async () => {
  const folder = temporaryFolder();
  const script = '#!/bin/sh\necho "CUDA $CONDA_OVERRIDE_CUDA: $*" >&2\nexit 1\n';
  writeFileSync(join(folder, "micromamba"), script, { mode: 0o755 });
  for (const [name, value] of Object.entries({ PATH: folder, CUDA_VISIBLE_DEVICES: "", CONDA_OVERRIDE_CUDA: "" })) {
    vi.stubEnv(name, value);
  }
  const device = await assumingDevice("cuda", async () => chooseDevice("auto"));
  const install = () => torchEnvironment({ device, threads: 1 });
  await expect(withoutInstalling(install)).rejects.toThrow("cuda is not installed yet");
  await expect(install()).rejects.toThrow(/CUDA 12\.9: create .* libtorch=[\d.]+=cuda\*/);
  vi.stubEnv("CONDA_OVERRIDE_CUDA", "13.0");
  await expect(install()).rejects.toThrow("CUDA 13.0:");
});
