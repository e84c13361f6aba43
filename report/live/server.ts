// Serves the live pages. Any user of the machine can reach a loopback port, so every path starts with a secret. It is
// not a cookie, because a browser would hand that to every other port of the same host.
import { randomBytes } from "node:crypto";
import { createServer, type IncomingMessage } from "node:http";
import { isUserError } from "../../plan/errors.ts";
import { findRun } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { differencesOf } from "../data/differences.ts";
import { gatherRun } from "../data/gather.ts";
import { readRecord } from "../data/record.ts";
import { guardingHeaders, isLoopback, isSameSecret, listen } from "../http.ts";
import { drawPage } from "../page/page.ts";
import { comparePage } from "./compare-page.ts";
import { changesTo, type LivePage, wholePage } from "./frame.ts";
import { runPage } from "./run-page.ts";
import { runsPage } from "./runs-page.ts";
import { type Snapshot, Snapshots } from "./snapshots.ts";

interface Answer {
  status: number;
  body: string;
  headers?: Record<string, string>;
}

const usualHeaders = { ...guardingHeaders, "content-type": "text/plain; charset=utf-8" };
const asHtml = { "content-type": "text/html; charset=utf-8" };

/** Returns a function that draws the page of a name, if there is one. */
function pagesOf(store: Store) {
  const snapshots = new Snapshots(store);
  let compared: { first: Snapshot; second: Snapshot; page: LivePage } | undefined;
  return async (name: string, query: URLSearchParams): Promise<LivePage | undefined> => {
    const outlineOf = (field: string) => snapshots.outlineOf(findRun(store, query.get(field) ?? undefined));
    if (name === "") return runsPage(store, snapshots.outlines());
    if (name === "run") {
      const outline = outlineOf("id");
      return runPage(store, await snapshots.snapshotOf(outline), outline.state);
    }
    if (name !== "compare") return undefined;
    const first = await snapshots.snapshotOf(outlineOf("first"));
    const second = await snapshots.snapshotOf(outlineOf("second"));
    if (compared?.first !== first || compared.second !== second) {
      const page = comparePage([first.data, second.data], differencesOf([first.record, second.record]));
      compared = { first, second, page };
    }
    return compared.page;
  };
}

async function savedReport(store: Store, query: URLSearchParams): Promise<Answer> {
  const run = findRun(store, query.get("id") ?? undefined);
  const disposition = `attachment; filename*=UTF-8''${encodeURIComponent(run.id)}.html`;
  const body = drawPage(await gatherRun(readRecord(store, run)));
  return { status: 200, body, headers: { ...asHtml, "content-disposition": disposition } };
}

/** Port 0 is any free one. `url` is the list of runs. */
export async function serveStore(store: Store, port = 0): Promise<{ url: string; close(): void }> {
  const token = randomBytes(18).toString("base64url");
  const pageCalled = pagesOf(store);

  async function answer({ method, url = "", headers }: IncomingMessage): Promise<Answer> {
    if (!isLoopback(headers.host)) return { status: 403, body: "Use 127.0.0.1 or localhost as the host." };
    const [, given = "", name, search] = /^\/([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/.exec(url) ?? [];
    if (url === "/favicon.ico") return { status: 204, body: "" };
    if (!isSameSecret(given, token)) return { status: 403, body: "Open the whole address that kunar ui printed." };
    if (method !== "GET" && method !== "HEAD") {
      return { status: 405, body: "Nothing can be changed here.", headers: { allow: "GET, HEAD" } };
    }
    if (name === undefined) return { status: 302, body: "", headers: { location: `/${token}/` } };

    const query = new URLSearchParams(search);
    if (name === "report") return savedReport(store, query);
    const page = await pageCalled(name, query);
    if (!page) return { status: 404, body: "There is no such page." };
    const known = headers["kunar-parts"] as string | undefined;
    const body = known === undefined ? wholePage(page) : changesTo(page, new Set(known.split(",")));
    return { status: 200, body, headers: asHtml };
  }

  const server = createServer(async (request, response) => {
    const { status, body, headers } = await answer(request).catch(
      (error: Error): Answer => ({ status: isUserError(error) ? 404 : 500, body: error.message }),
    );
    response.writeHead(status, { ...usualHeaders, ...headers }).end(body);
  });
  return {
    url: `${await listen(server, "127.0.0.1", port)}/${token}/`,
    close: () => server.close().closeAllConnections(),
  };
}
