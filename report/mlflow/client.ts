// Requests to MLflow's REST API. They use node:http, because `fetch` takes no certificates.
import { request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { isPassingStatus, PassingFailure } from "../../datasets/http.ts";
import { UserError } from "../../plan/errors.ts";
import { shorten } from "../format.ts";
import type { Server } from "./server.ts";

const silenceMs = 60_000;
const longestAnswer = 256 * 2 ** 20;

/** The server understood, and said no. */
export class Refusal extends UserError {
  /** Such as RESOURCE_DOES_NOT_EXIST. */
  readonly code?: string;

  constructor(message: string, code?: string) {
    super(message);
    this.code = code;
  }
}

export const unlessRefusedAs = (code: string) => (error: unknown) => {
  if (error instanceof Refusal && error.code === code) return undefined;
  throw error;
};

export class Client {
  readonly server: Server;
  private readonly signal: AbortSignal;

  constructor(server: Server, signal: AbortSignal) {
    this.server = server;
    this.signal = signal;
  }

  get<Answer>(method: string, query: Record<string, string>): Promise<Answer> {
    return this.call("GET", `mlflow/${method}?${new URLSearchParams(query)}`);
  }

  post<Answer>(method: string, body: object): Promise<Answer> {
    return this.call("POST", `mlflow/${method}`, JSON.stringify(body));
  }

  /** Returns false if the run's artifacts are not kept by this server, but on a disk, in a bucket or at another host. */
  async upload(artifactUri: string, name: string, text: string): Promise<boolean> {
    const served = `${this.server.address}/api/2.0/mlflow-artifacts/artifacts/`;
    const root = ["mlflow-artifacts:/", served].find((prefix) => artifactUri.startsWith(prefix));
    const folder = root && artifactUri.slice(root.length);
    if (!folder || folder.startsWith("/")) return false;
    await this.call("PUT", `mlflow-artifacts/artifacts/${folder}/${name}`, text);
    return true;
  }

  private async call<Answer>(method: string, path: string, body?: string): Promise<Answer> {
    const { status, text } = await this.exchange(method, path, body).catch((error: NodeJS.ErrnoException) => {
      this.signal.throwIfAborted();
      const reason = error.message || error.code;
      if (!/CERT|SSL|TLS|SIGNATURE/.test(error.code ?? "")) {
        throw new PassingFailure(this.about(`does not answer (${reason}).`));
      }
      const remedy = "Check MLFLOW_TRACKING_SERVER_CERT_PATH and MLFLOW_TRACKING_CLIENT_CERT_PATH.";
      throw new Refusal(this.about(`gave no secure connection (${reason}). ${remedy}`));
    });
    const answer = parsed(text);
    if (status < 300 && (answer || method === "PUT")) return answer as Answer;
    const message = this.about(`answered ${status}. ${this.explain(status, answer?.message)}`);
    throw isPassingStatus(status) ? new PassingFailure(message) : new Refusal(message, answer?.error_code);
  }

  private about(text: string): string {
    return `MLflow at ${this.server.address} ${text}`.trim();
  }

  private explain(status: number, said: unknown): string {
    if (status === 401) return "Set MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD, or MLFLOW_TRACKING_TOKEN.";
    if (status >= 300 && status < 400)
      return "Kunar follows no redirect: put the final address in MLFLOW_TRACKING_URI.";
    if (typeof said === "string") {
      const harmless = this.server.secrets.reduce((rest, secret) => rest.replaceAll(secret, "…"), said);
      return shorten(harmless, 300);
    }
    if (status === 403) return "Check your credentials, and the server's --allowed-hosts.";
    return isPassingStatus(status) ? "" : "That is not MLflow's answer: check MLFLOW_TRACKING_URI.";
  }

  private exchange(method: string, path: string, body?: string): Promise<{ status: number; text: string }> {
    const { address, connection } = this.server;
    const type = method === "PUT" ? "application/octet-stream" : "application/json";
    const headers = { ...connection.headers, ...(body !== undefined && { "content-type": type }) };
    // No agent: a connection that is kept open may be closed by the server just as it is used again.
    const options = { ...connection, method, headers, agent: false, timeout: silenceMs, signal: this.signal };
    const send = address.startsWith("https:") ? secureRequest : plainRequest;
    return new Promise((resolve, reject) => {
      const request = send(`${address}/api/2.0/${path}`, options, (response) => {
        let text = "";
        response.setEncoding("utf8").on("error", reject);
        response.on("data", (chunk) => {
          text += chunk;
          if (text.length > longestAnswer) request.destroy(new Error("its answer does not end"));
        });
        response.on("end", () => resolve({ status: response.statusCode!, text }));
      });
      request.on("timeout", () => request.destroy(new Error(`silent for ${silenceMs / 1000} s`)));
      request.on("error", reject).end(body);
    });
  }
}

function parsed(text: string): { message?: unknown; error_code?: string } | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
