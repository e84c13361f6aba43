// What the live pages and a served model both need of HTTP.
import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import type { Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { UserError } from "../plan/errors.ts";
import { digestOfText } from "../store/digest.ts";

/** Any port, since a tunnel may end on another. In a Host header, any other name is a site whose DNS points here. */
export const isLoopback = (host = "") => /^(127(\.\d{1,3}){3}|localhost|\[::1\])(:\d+)?$/i.test(host);

export const asInUrl = (host: string) => (isIPv6(host) ? `[${host}]` : host);

/** Takes the same time wherever the two differ. */
export const isSameSecret = (a: string, b: string) =>
  timingSafeEqual(Buffer.from(digestOfText(a)), Buffer.from(digestOfText(b)));

export const guardingHeaders = {
  "cache-control": "no-store",
  "content-security-policy": "frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

const remedies: Record<string, string> = {
  EADDRINUSE: "another program is using it. Name another with --port, or 0 for any free one",
  EACCES: "this user may not. Name one above 1023 with --port",
};

/** Port 0 is any free one. Returns the address, without a final slash. */
export async function listen(server: Server, host: string, port: number): Promise<string> {
  await once(server.listen(port, host), "listening").catch(({ code = "" }: NodeJS.ErrnoException) => {
    const remedy = remedies[code] ?? "check that it is an address of this machine";
    throw new UserError(`Cannot listen on port ${port} (${code}) of ${host}: ${remedy}.`);
  });
  return `http://${asInUrl(host)}:${(server.address() as AddressInfo).port}`;
}
