// Which MLflow server to use, and how to log in, from the variables that MLflow's own client reads.
import { readFileSync } from "node:fs";
import type { RequestOptions } from "node:https";
import { UserError } from "../../plan/errors.ts";

export interface Server {
  /** Without credentials, and so safe to show. */
  address: string;
  experiment: { id?: string; name?: string };
  connection: Pick<RequestOptions, "ca" | "cert" | "key" | "rejectUnauthorized"> & { headers: Record<string, string> };
  /** To be struck from whatever the server says. */
  secrets: string[];
}

type Variables = Record<string, string | undefined>;

/** Undefined unless the user has named a server. No message quotes a variable, since it may hold a password. */
export function chosenServer(variables: Variables = process.env): Server | undefined {
  const given = (name: string) => variables[`MLFLOW_${name}`] || undefined;
  const uri = given("TRACKING_URI")?.trim();
  if (!uri) return undefined;
  // An "@" after a "/" is a password that would be read as a host and a path.
  if (!/^https?:\/\/[^/?#\s\\]+(\/[^@?#\s]*)?$/i.test(uri) || !URL.canParse(uri)) {
    throw new UserError(
      'MLFLOW_TRACKING_URI must be the http or https address of an MLflow server, without "?" or "#". ' +
        'To use a folder or a database, start "mlflow server" on it.',
    );
  }
  const url = new URL(uri);
  const username = given("TRACKING_USERNAME") ?? decoded(url.username);
  const password = given("TRACKING_PASSWORD") ?? decoded(url.password);
  const token = given("TRACKING_TOKEN")?.trim();
  const basic = username && password ? Buffer.from(`${username}:${password}`).toString("base64") : undefined;
  const headers: Record<string, string> = {};
  if (basic || token) headers.authorization = basic ? `Basic ${basic}` : `Bearer ${token}`;
  if (given("WORKSPACE")) headers["x-mlflow-workspace"] = given("WORKSPACE")!;
  if (Object.values(headers).some((value) => /[^ -~]/.test(value))) {
    throw new UserError("MLFLOW_TRACKING_TOKEN and MLFLOW_WORKSPACE must each be one line of ASCII.");
  }

  const fileIn = (name: string) => {
    try {
      return given(name) && readFileSync(given(name)!);
    } catch (error) {
      throw new UserError(`Cannot read the file in MLFLOW_${name} (${(error as NodeJS.ErrnoException).code}).`);
    }
  };
  const identity = fileIn("TRACKING_CLIENT_CERT_PATH");
  return {
    address: url.origin + url.pathname.replace(/\/+$/, ""),
    experiment: { id: given("EXPERIMENT_ID"), name: given("EXPERIMENT_NAME") },
    connection: {
      headers,
      ca: fileIn("TRACKING_SERVER_CERT_PATH"),
      cert: identity,
      key: identity,
      rejectUnauthorized: !/^(true|1)$/i.test(given("TRACKING_INSECURE_TLS") ?? ""),
    },
    secrets: [basic, token, password].filter((secret): secret is string => Boolean(secret)),
  };
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
