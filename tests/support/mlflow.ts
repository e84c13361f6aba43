// A real MLflow server, shared by the tests of one file, and a proxy before it that can misbehave.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { installPeer } from "../../bench/programs.ts";
import { tieToThisProcess } from "../../workers/lifeline.ts";
import { testFolder } from "./stores.ts";

// Without MLflow's web pages and its libraries for models and plots, which is a third of the size.
const forServing = ["flask", "flask-cors", "sqlalchemy==2.0.*", "alembic", "numpy", "pandas", "cryptography"];
const peer = { name: "mlflow", conda: [], pip: [["--no-compile", "mlflow-skinny==3.10.1", ...forServing]] };

export async function startMlflow() {
  const python = await installPeer(peer, console.warn);
  const folder = mkdtempSync(join(tmpdir(), "kunar-mlflow-"));
  // What `mlflow server` would start, without a second process that only waits for it.
  const env = {
    MLFLOW_DISABLE_TELEMETRY: "true",
    _MLFLOW_SERVER_FILE_STORE: "sqlite:///mlflow.db",
    _MLFLOW_SERVER_ARTIFACT_ROOT: "mlflow-artifacts:/",
    _MLFLOW_SERVER_SERVE_ARTIFACTS: "true",
    _MLFLOW_SERVER_ARTIFACT_DESTINATION: join(folder, "artifacts"),
  };
  const args = ["-m", "uvicorn", "--port", "0", "--no-access-log", "mlflow.server.fastapi_app:app"];
  const child = spawn(python, args, { cwd: folder, env, stdio: ["ignore", "ignore", "pipe"] });
  tieToThisProcess(child);
  const address = await new Promise((resolve, reject) => {
    let said = "";
    child.stderr.on("data", (chunk) => {
      said += chunk;
      const [, found] = /running on (http:\S+) /.exec(said) ?? [];
      if (found) resolve(found);
    });
    child.on("exit", () => reject(new Error(said)));
  });

  async function api(method, body, query = {}) {
    const request = body && {
      method: "POST",
      body: JSON.stringify(body),
      headers: { "content-type": "application/json" },
    };
    return (await fetch(`${address}/api/2.0/mlflow/${method}?${new URLSearchParams(query)}`, request)).json();
  }
  // The first request makes the database.
  await api("experiments/get", undefined, { experiment_id: "0" });

  return {
    address,
    api,
    openssl: join(dirname(python), "openssl"),
    /** An experiment's runs, in the order of their names, with tags, parameters and latest metrics as objects. */
    async runsOf(experiment_name) {
      const { experiment } = await api("experiments/get-by-name", undefined, { experiment_name });
      const { runs = [] } = experiment ? await api("runs/search", { experiment_ids: [experiment.experiment_id] }) : {};
      const byKey = (pairs = []) => Object.fromEntries(pairs.map(({ key, value }) => [key, value]));
      return runs
        .map(({ info, data }) => ({
          ...info,
          tags: byKey(data.tags),
          params: byKey(data.params),
          metrics: byKey(data.metrics),
        }))
        .sort((a, b) => a.run_name.localeCompare(b.run_name));
    },
    async stepsOf({ run_id }, metric_key = "dev/chrf") {
      const { metrics = [] } = await api("metrics/get-history", undefined, { run_id, metric_key, max_results: 25_000 });
      return metrics.map(({ step }) => step).sort((a, b) => a - b);
    },
    reportOf: async ({ run_id }) => (await fetch(`${address}/get-artifact?run_id=${run_id}&path=report.html`)).text(),
    async stop() {
      child.kill("SIGKILL");
      await once(child, "exit");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/**
 * `fault` sees each request, and may answer it itself. It returns "down" to hang up at once, "lost" to hang up once
 * MLflow has done what was asked, or "held" to leave the request to itself.
 */
export async function proxyBefore(mlflow, tls) {
  const proxy = { requests: [], fault: () => undefined };
  async function pass(request, response) {
    const { method, url, headers } = request;
    const seen = { method, url, headers, body: await text(request).catch(() => "") };
    proxy.requests.push(seen);
    const fault = proxy.fault(seen, response);
    if (fault === "held") return;
    if (fault === "down") return response.destroy();
    const onward = { method, body: seen.body || undefined, headers: { "content-type": headers["content-type"] ?? "" } };
    const answer = await fetch(mlflow.address + url, onward);
    const body = await answer.text();
    if (fault === "lost") response.destroy();
    else response.writeHead(answer.status).end(body);
  }
  const server = tls ? createSecureServer(tls, pass) : createServer(pass);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(proxy, { address: `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}` });
}

/** One file with a key and a certificate for 127.0.0.1 that is its own authority. */
export function selfSigned({ openssl }) {
  const path = join(testFolder(), "identity.pem");
  const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"];
  execFileSync(openssl, ["req", "-x509", ...key, ...subject, "-keyout", path, "-out", path], { stdio: "ignore" });
  return { path, pem: readFileSync(path) };
}
