import type { IncomingMessage } from "node:http";
import { finished } from "node:stream/promises";
import { setTimeout } from "node:timers/promises";
import { Refusal } from "./refusal.ts";

const DISCARDING_MILLISECONDS = 1000;

/** A character takes up to twelve bytes, percent-encoded or escaped in JSON. The rest is for the other fields. */
const bytesFor = (characters: number) => 12 * characters + 65_536;

export function readBody(incoming: IncomingMessage, charLimit: number): Promise<Buffer> {
  const limit = bytesFor(charLimit);
  return new Promise((resolve, reject) => {
    let [body, size] = [Buffer.alloc(0), 0];
    const refuse = () =>
      reject(new Refusal(413, `Invalid request: the body is over ${limit} bytes. The text limit is ${charLimit}.`));
    if (Number(incoming.headers["content-length"]) > limit) return refuse();
    incoming.on("data", (chunk: Buffer) => {
      if (size + chunk.length > limit) {
        incoming.removeAllListeners("data");
        return refuse();
      }
      // One buffer, since a list of one-byte chunks would take a hundred times their size.
      if (size + chunk.length > body.length) body = Buffer.concat([body], Math.min(limit, 2 * size + chunk.length));
      size += chunk.copy(body, size);
    });
    incoming.on("end", () => resolve(body.subarray(0, size)));
    incoming.on("error", () => reject(new Refusal(400, "Invalid request: the body broke off")));
  });
}

/**
 * Sends the answer at once, but ends it, and so the connection, only when the rest of the request has been thrown away.
 * A client that is cut off while it sends reports a broken pipe, and never reads why.
 */
export function whileDiscarding(incoming: IncomingMessage, answer: Buffer): ReadableStream<Uint8Array> {
  return new ReadableStream({
    start: (controller) => controller.enqueue(answer),
    async pull(controller) {
      const discarded = finished(incoming.resume()).catch(() => {});
      await Promise.race([discarded, setTimeout(DISCARDING_MILLISECONDS, undefined, { ref: false })]);
      controller.close();
    },
  });
}
