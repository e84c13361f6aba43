import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { startOf } from "../../store/processes.ts";

test("a child that never yields dies with its killed parent", async () => {
  const script = `
    import { spawn } from "node:child_process";
    import { tieToThisProcess } from "${new URL("../../dist/workers/lifeline.js", import.meta.url)}";
    const child = spawn(process.execPath, ["-e", "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60000)"]);
    tieToThisProcess(child);
    process.send(child.pid);`;
  const parent = spawn(process.execPath, ["--input-type=module", "-e", script], { stdio: [0, 1, 2, "ipc"] });
  const [pid] = await once(parent, "message");
  expect(startOf(pid)).toBeDefined();
  parent.kill("SIGKILL");
  await expect.poll(() => startOf(pid), { timeout: 20_000 }).toBeUndefined();
});
