import { spawn } from "node:child_process";
import { once } from "node:events";
import { utimesSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { holderOf, leaseExpiryMs, tryLease, withLease } from "../../store/leases.ts";
import { startOf, thisProcess } from "../../store/processes.ts";
import { newStore, writeFiles } from "../support/stores.ts";

const grant = (store, holder) => writeFiles(store.path("leases", "key"), { 1: JSON.stringify(holder) });

function age(store) {
  const past = new Date(Date.now() - leaseExpiryMs - 1000);
  utimesSync(store.path("leases", "key", "1"), past, past);
}

test("holders take turns", async () => {
  const store = newStore();
  const order = [];
  const hold = () =>
    withLease(store, "key", async () => {
      order.push("in");
      await new Promise((resolve) => setTimeout(resolve, 20));
      order.push("out");
    });
  await Promise.all([hold(), hold(), hold()]);
  expect(order.join()).toBe("in,out,in,out,in,out");
  expect(holderOf(store, "key")).toBeUndefined();
});

test("a killed holder on this host is taken over at once", async () => {
  const store = newStore();
  const child = spawn("sleep", ["60"]);
  grant(store, { ...thisProcess(), pid: child.pid, started: startOf(child.pid) });
  expect(tryLease(store, "key")).toBeUndefined();
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(tryLease(store, "key")).toBeDefined();
  expect(holderOf(store, "key")).toEqual(thisProcess());
});

test("a process that merely has the holder's pid does not hold it", () => {
  const store = newStore();
  grant(store, { ...thisProcess(), started: "before a reboot" });
  expect(tryLease(store, "key")).toBeDefined();
});

test("a holder on another host keeps it until it stops renewing", () => {
  const store = newStore();
  grant(store, { ...thisProcess(), host: "another", started: "?" });
  expect(tryLease(store, "key")).toBeUndefined();
  age(store);
  expect(tryLease(store, "key")).toBeDefined();
});

test("a frozen holder learns of its loss, and its release frees nothing", () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const store = newStore();
  const frozen = tryLease(store, "key");
  age(store);
  const successor = tryLease(store, "key");
  vi.runOnlyPendingTimers();
  expect([frozen.lost.aborted, successor.lost.aborted]).toEqual([true, false]);
  frozen.release();
  expect(tryLease(store, "key")).toBeUndefined();
});
