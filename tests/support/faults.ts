// Breaks a run in ways and at moments that a seed chooses, until it is complete.
import { closeSync, existsSync, openSync, readFileSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { isIntact, listCheckpoints } from "../../model/training/checkpoints.ts";
import { namesIn } from "../../store/disk.ts";
import { isGone, signal, until } from "./project.ts";

export const run = "toy-1";

/** By what their command lines hold. */
const roles = {
  command: "kunar.js\0run",
  worker: "worker-main",
  server: "start-dev",
  compute: "compute-main",
  joined: "kunar.js\0worker",
};

export class Saboteur {
  /** The updates whose checkpoints were spoilt on purpose. */
  spoilt = new Set();
  workers = [];

  /** `pick` gives a whole number below its argument. */
  constructor(project, pick) {
    this.project = project;
    this.pick = pick;
  }

  events = (match) => this.project.events(run, match);
  hasEnded = () => this.events({ type: "run-ended" }).some(({ status }) => status !== "interrupted");
  pidsOf = (...names) =>
    this.project
      .processes()
      .flatMap(({ pid, command }) => (names.some((name) => command.includes(roles[name])) ? pid : []));

  /** Types `kunar run` again whenever that command is gone, as a user would. False if the run ends first. */
  async waitFor(condition) {
    await until(() => {
      const { exitCode, signalCode } = this.command?.child ?? { exitCode: 1 };
      if ((exitCode !== null || signalCode !== null) && !this.hasEnded())
        this.command = this.project.start("run", "toy.ts");
      return this.hasEnded() || condition();
    });
    return !this.hasEnded();
  }

  next(match) {
    const before = this.events(match).length;
    return this.waitFor(() => this.events(match).length > before);
  }

  attempts() {
    const checkpoints = join(this.project.home, "checkpoints");
    return namesIn(checkpoints).flatMap((group) =>
      namesIn(join(checkpoints, group)).map((name) => join(checkpoints, group, name)),
    );
  }

  /** Checkpoints come so often that most moments of a training lie in the writing of one. */
  async someMoment() {
    const temporary = join(this.project.home, "temporary");
    const isPublishing = () => namesIn(temporary).some((name) => existsSync(join(temporary, name, "outputs")));
    const { starting, attempt, publishing, checkpoint } = {
      starting: () => this.waitFor(() => true).then(() => sleep(this.pick(1500))),
      attempt: () => this.next({ type: "attempt-started" }).then(() => sleep(this.pick(300))),
      publishing: () => this.waitFor(isPublishing),
      checkpoint: () => this.next({ event: "checkpoint" }).then(() => sleep(this.pick(30))),
    };
    const isTraining = this.events({ step: "model" }).length > 0;
    const moments = isTraining ? [starting, publishing, ...Array(6).fill(checkpoint)] : [starting, attempt, publishing];
    await moments[this.pick(moments.length)]();
  }

  async kill(...names) {
    await this.someMoment();
    return (await this.waitFor(() => this.pidsOf(...names).length > 0)) && this.killNow(...names);
  }

  async killNow(...names) {
    const pids = this.pidsOf(...names);
    for (const pid of pids) signal(pid, "SIGKILL");
    await until(() => pids.every(isGone));
    return true;
  }

  async spoil(change) {
    const intact = () => listCheckpoints(this.attempts()).filter(isIntact);
    if (!(await this.next({ event: "checkpoint" })) || !(await this.next({ event: "checkpoint" }))) return false;
    await this.killNow("compute");
    const [newest, ...others] = intact();
    if (!others.some(({ state }) => state.update < newest.state.update)) return false;
    const files = ["state.json", ...Object.keys(newest.checksums.latest).map((name) => `latest/${name}`)];
    const path = join(newest.folder, files[this.pick(files.length)]);
    writeFileSync(path, change(readFileSync(path)));
    this.spoilt.add(newest.state.update);
    return true;
  }

  async fillDisk() {
    if (!(await this.next({ event: "checkpoint" }))) return false;
    const filler = join(this.project.home, "filler");
    const complaints = () => this.command.output.stderr.split(/disk (that holds .* )?is full|ENOSPC/).length;
    const [command, before] = [this.command, complaints()];
    const saidSo = this.waitFor(() => complaints() > (this.command === command ? before : 1));
    const file = openSync(filler, "w");
    const fill = () => {
      try {
        for (;;) writeSync(file, Buffer.alloc(2 ** 20));
      } catch {}
    };
    // A checkpoint that is pruned makes room for the next.
    fill();
    const refill = setInterval(fill, 300);
    const happened = await saidSo.finally(() => clearInterval(refill));
    await sleep(500 + this.pick(3000));
    closeSync(file);
    rmSync(filler);
    return happened;
  }

  async hire() {
    while (this.workers.length < 2) this.workers.push((await this.project.startWorker({})).child.pid);
  }

  /** Returns the attempt that is training. */
  async training() {
    await this.hire();
    return (await this.next({ event: "checkpoint" })) && this.events({ type: "attempt-started" }).at(-1);
  }

  async freezeWorker() {
    const attempt = await this.training();
    if (!attempt) return false;
    const frozen = [attempt.pid, attempt.worker.pid];
    for (const pid of frozen) signal(pid, "SIGSTOP");
    const hasMovedOn = (await this.next({ event: "resumed" })) && (await this.next({ event: "checkpoint" }));
    for (const pid of frozen) signal(pid, "SIGCONT");
    await until(() => isGone(attempt.pid));
    return hasMovedOn;
  }

  async killJoinedWorker() {
    const attempt = await this.training();
    if (!attempt) return false;
    signal(attempt.worker.pid, "SIGKILL");
    this.workers = this.workers.filter((pid) => pid !== attempt.worker.pid);
    return this.next({ event: "resumed" });
  }

  /** Every attempt must go on from the newest sound checkpoint that was logged before it began. */
  expectLittleLost() {
    let [newest, expected] = [0, 0];
    for (const { type, event, data } of this.events({ step: "model" })) {
      if (type === "attempt-started") expected = newest;
      if (event === "resumed" || event === "checkpoint") expect(data.update).toBeGreaterThanOrEqual(expected);
      if (event === "checkpoint" && !this.spoilt.has(data.update)) newest = Math.max(newest, data.update);
    }
  }
}

/** Each resolves with whether it struck before the run's end. */
export const localFaults = {
  "kill -9 of the command": (saboteur) => saboteur.kill("command"),
  "kill -9 of the worker": (saboteur) => saboteur.kill("worker"),
  "kill -9 of the server": (saboteur) => saboteur.kill("server"),
  "kill -9 of a compute process": (saboteur) => saboteur.kill("compute"),
  "kill -9 of everything": (saboteur) => saboteur.kill("command", "worker", "server", "compute"),
  "a torn checkpoint": (saboteur) => saboteur.spoil((bytes) => bytes.subarray(0, saboteur.pick(bytes.length))),
  "a corrupted checkpoint": (saboteur) =>
    saboteur.spoil((bytes) => {
      bytes[saboteur.pick(bytes.length)] ^= 1;
      return bytes;
    }),
  async "a deleted database"(saboteur) {
    const database = join(saboteur.project.home, "local", "temporal");
    await saboteur.someMoment();
    if (!(await saboteur.waitFor(() => existsSync(database)))) return false;
    rmSync(database, { recursive: true, force: true, maxRetries: 5 });
    return true;
  },
  "a full disk": (saboteur) => saboteur.fillDisk(),
};

export const clusterFaults = {
  "a frozen worker": (saboteur) => saboteur.freezeWorker(),
  "kill -9 of one of two workers": (saboteur) => saboteur.killJoinedWorker(),
};
