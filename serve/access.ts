// Who may translate. With a key, whoever sends it. Without one, programs on this machine, but no other web page.
import { readFileSync } from "node:fs";
import { UserError } from "../plan/errors.ts";
import { asInUrl, isLoopback, isSameSecret } from "../report/http.ts";
import { Refusal } from "./refusal.ts";
import type { ServeSettings } from "./settings.ts";

const KEY_VARIABLE = "KUNAR_SERVE_KEY";

/** Never from an argument, which every user of the machine could read. */
export function readKey({ host, keyFile }: Pick<ServeSettings, "host" | "keyFile">): string | undefined {
  const key = (keyFile === undefined ? process.env[KEY_VARIABLE] : readKeyFile(keyFile))?.trim();
  if (key === undefined) {
    if (isLoopback(asInUrl(host))) return undefined;
    throw new UserError(`Other machines may reach ${host}, so it needs a key. Set ${KEY_VARIABLE} or give --key-file.`);
  }
  if (/^[!-~]{16,}$/.test(key)) return key;
  throw new UserError(
    `${keyFile ?? KEY_VARIABLE} must hold one key of at least 16 ASCII characters, without spaces` +
      `${keyFile ? ", saved as UTF-8" : ""}. This makes one: openssl rand -hex 16`,
  );
}

function readKeyFile(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    // The path is not shown, in case it is the key itself.
    throw new UserError(`Cannot read the file that --key-file names (${(error as NodeJS.ErrnoException).code}).`);
  }
}

export function checkKey(key: string | undefined, given: unknown): void {
  if (key === undefined) return;
  if (!given) throw new Refusal(403, "This server needs an API key. Send it as api_key.");
  if (typeof given !== "string" || !isSameSecret(given, key)) throw new Refusal(403, "Invalid API key");
}

/** Programs send no origin, and the extensions and apps that the user has installed send one of their own scheme. */
export function checkIsLocal({ host, origin }: { host?: string; origin?: string }): void {
  if (!isLoopback(host)) throw new Refusal(403, "Use 127.0.0.1 or localhost as the host, or give the server a key.");
  if (origin === undefined || origin === `http://${host}`) return;
  if (/^(?:(?:chrome|moz|safari-web)-extension|app|tauri):\/\//.test(origin)) return;
  throw new Refusal(403, "Other web pages may use this server only if it has a key.");
}
