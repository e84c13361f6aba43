import type { IncomingMessage } from "node:http";
import { Refusal } from "./refusal.ts";

/** A client that is cut off while it sends reports a broken pipe, and never reads why. So the rest is thrown away first. */
const DISCARDING_MILLISECONDS = 1000;

/** A character takes up to twelve bytes, percent-encoded or escaped in JSON. The rest is for the other fields. */
const bytesFor = (characters: number) => 12 * characters + 65_536;

export function readBody(incoming: IncomingMessage, charLimit: number): Promise<Buffer> {
  const limit = bytesFor(charLimit);
  return new Promise((resolve, reject) => {
    let [body, size] = [Buffer.alloc(0), 0];
    let discarding: NodeJS.Timeout | undefined;
    const refuse = () =>
      reject(new Refusal(413, `Invalid request: the body is over ${limit} bytes. The text limit is ${charLimit}.`));
    function checkSize(bytes: number): void {
      if (bytes > limit) discarding ??= setTimeout(refuse, DISCARDING_MILLISECONDS);
    }
    checkSize(Number(incoming.headers["content-length"]));
    incoming.on("data", (chunk: Buffer) => {
      checkSize(size + chunk.length);
      if (discarding) return;
      // One buffer, since a list of one-byte chunks would take a hundred times their size.
      if (size + chunk.length > body.length) body = Buffer.concat([body], Math.min(limit, 2 * size + chunk.length));
      size += chunk.copy(body, size);
    });
    incoming.on("end", () => (discarding ? refuse() : resolve(body.subarray(0, size))));
    incoming.on("error", () => reject(new Refusal(400, "Invalid request: the body broke off")));
  });
}
