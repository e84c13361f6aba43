// What a store on a network file system needs.
import { mkdirSync, rmSync, statfsSync, statSync } from "node:fs";
import { hasCode } from "./disk.ts";

/** Linux's numbers for NFS, Lustre, GPFS, BeeGFS, Ceph and two kinds of SMB. */
const networkTypes = [0x6969, 0x0bd00bd0, 0x47504653, 0x19830326, 0x00c36400, 0xff534d42, 0xfe534d42];

export const isOnNetwork = (folder: string) => networkTypes.includes(statfsSync(folder).type);

const turnLimitMs = 5000;

/** Over NFS, two machines that append to one file at once write over each other. So they take turns. */
export function inTurn(lock: string, write: () => void): void {
  let seen = { turn: "", since: 0 };
  for (;;) {
    try {
      mkdirSync(lock);
      break;
    } catch (error) {
      if (!hasCode(error, "EEXIST")) throw error;
    }
    // Timed here, since the holder's clock may differ. One that takes this long has died.
    const stats = statSync(lock, { throwIfNoEntry: false });
    const turn = `${stats?.ino} ${stats?.mtimeMs}`;
    if (!stats || turn !== seen.turn) seen = { turn, since: performance.now() };
    else if (performance.now() - seen.since > turnLimitMs) rmSync(lock, { recursive: true, force: true });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  }
  try {
    write();
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}
