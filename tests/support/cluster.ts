// A Temporal server that Kunar did not start, and TLS before it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { temporalProgram } from "../../toolchain/temporal.ts";
import { tieToThisProcess } from "../../workers/lifeline.ts";
import { startLocalServer } from "../../workers/local-server.ts";
import { testFolder } from "./stores.ts";

/** Returns its address. With a prefix, it runs in that network. */
export async function startServer(prefix = []) {
  const program = await temporalProgram();
  if (prefix.length === 0) {
    const server = await startLocalServer({ program, folder: testFolder(), namespace: "default" });
    onTestFinished(server.stop);
    return server.address;
  }
  const [command, ...args] = [
    ...prefix,
    program,
    "server",
    "start-dev",
    "--headless",
    "--ip=127.0.0.1",
    "--log-level=error",
  ];
  const server = spawn(command, args, { stdio: ["ignore", "pipe", "ignore"] });
  tieToThisProcess(server);
  onTestFinished(() => server.kill("SIGKILL"));
  await once(server.stdout, "data");
  return "127.0.0.1:7233";
}

/** Returns the folder, and the `tls` setting that suits it. */
export function makeCertificates() {
  const folder = testFolder();
  const path = (name) => join(folder, `${name}.pem`);
  for (const name of ["server", "client"]) {
    const extensions = [`subjectAltName=DNS:${name}.test`, "basicConstraints=CA:FALSE"].flatMap((line) => [
      "-addext",
      line,
    ]);
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -config /dev/null".split(
      " ",
    );
    const names = ["-subj", `/CN=${name}.test`, "-keyout", path(`${name}-key`), "-out", path(name)];
    execFileSync("openssl", [...request, ...names, ...extensions], { stdio: "pipe" });
  }
  return {
    folder,
    tls: { ca: path("server"), cert: path("client"), key: path("client-key"), serverName: "server.test" },
  };
}

export async function startTlsFront({ folder, upstream, apiKey, host = "127.0.0.1", prefix = [] }) {
  const script = fileURLToPath(new URL("tls-front.js", import.meta.url));
  const [command, ...args] = [...prefix, process.execPath, script, folder, host, upstream, apiKey];
  const front = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  const end = () => void front.kill("SIGKILL");
  onTestFinished(end);
  const [port] = await once(front.stdout, "data");
  return { address: `${host}:${Number(port)}`, end };
}
