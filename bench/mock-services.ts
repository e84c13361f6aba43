// OPUS and a language model on loopback, which answer at once, so that only Kunar's own time is measured.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export async function startMockServices(archive: Uint8Array, pairs: number) {
  const server = createServer((request, response) => {
    request.resume();
    if (request.url === "/archive.zip") return response.end(archive);
    const corpus = { corpus: "Crawl", version: "v1", latest: "True", url: `${origin}/archive.zip` };
    const corpora = [{ ...corpus, size: Math.ceil(archive.length / 1000), alignment_pairs: pairs }];
    const choices = [{ message: { content: "A translation." }, finish_reason: "stop" }];
    return response.end(JSON.stringify(request.method === "POST" ? { choices } : { corpora }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, close: () => server.close().closeAllConnections() };
}
