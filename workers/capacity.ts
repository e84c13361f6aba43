// Hands out one machine's cores and cards.
import { totalmem } from "node:os";
import { GivenBack } from "../activities/failures.ts";
import type { Demand } from "../activities/job.ts";
import { stepKinds } from "../plan/kinds.ts";
import { queueOf, type WorkerPresence } from "../store/workers.ts";

export interface Machine {
  cores: number;
  devices: string[];
  /** For each training on a CPU, instead of its share of the cores. */
  threads?: number;
}

export interface Grant {
  device: string;
  threads: number;
}

interface Waiter {
  demand: Demand;
  start(grant: Grant): void;
  giveUp(reason: unknown): void;
}

const bytesPerTraining = 4 * 2 ** 30;

const cardsOf = ({ devices }: Machine) => devices.filter((device) => device !== "cpu");
const isTraining = ({ lanes }: Demand) => lanes !== undefined;
const needsCard = (machine: Machine, { kind }: Demand) =>
  Boolean(stepKinds[kind].tensors) && cardsOf(machine).length > 0;

/** Results depend on the number of threads, so it must never depend on what else is running. */
export function threadsFor(machine: Machine, demand: Demand, memory = totalmem()): number {
  const { cores, threads } = machine;
  if (needsCard(machine, demand)) return Math.ceil(cores / cardsOf(machine).length);
  if (demand.lanes === undefined) return 1;
  const lanes = Math.max(1, Math.min(demand.lanes, cores, Math.floor(memory / bytesPerTraining)));
  return Math.min(cores, threads ?? Math.floor(cores / lanes));
}

/** A step on a card keeps one core busy. */
const coresFor = (machine: Machine, demand: Demand) => (needsCard(machine, demand) ? 1 : threadsFor(machine, demand));

export class Capacity {
  readonly #machine: Machine;
  readonly #freeCards: string[];
  #freeCores: number;
  #shortSteps = 0;
  #waiters: Waiter[] = [];

  constructor(machine: Machine) {
    this.#machine = machine;
    this.#freeCores = machine.cores;
    this.#freeCards = cardsOf(machine);
  }

  get free(): WorkerPresence["free"] {
    const isWanted = this.#waiters.some(({ demand }) => !needsCard(this.#machine, demand));
    return { cores: isWanted ? 0 : Math.max(0, this.#freeCores), cards: this.#freeCards.length };
  }

  get hasWaiters(): boolean {
    return this.#waiters.length > 0;
  }

  async with<Result>(demand: Demand, signal: AbortSignal, use: (grant: Grant) => Promise<Result>): Promise<Result> {
    const grant = await this.#wait(demand, signal);
    try {
      return await use(grant);
    } finally {
      this.#freeCores += coresFor(this.#machine, demand);
      if (grant.device !== "cpu") this.#freeCards.push(grant.device);
      else if (!isTraining(demand)) this.#shortSteps--;
      this.#serve();
    }
  }

  /** Temporal knows nothing of cores. So steps that wait here go back to it, as far as another worker has room. */
  giveBackFor(other: WorkerPresence): void {
    const free = { ...other.free };
    for (const waiter of this.#waiters.toReversed()) {
      if (!other.queues.includes(queueOf(waiter.demand.kind))) continue;
      const [part, count] = needsCard(other, waiter.demand)
        ? (["cards", 1] as const)
        : (["cores", coresFor(other, waiter.demand)] as const);
      if (count > free[part]) continue;
      free[part] -= count;
      waiter.giveUp(new GivenBack());
    }
  }

  #wait(demand: Demand, signal: AbortSignal): Promise<Grant> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const onAbort = () => {
        waiter.giveUp(signal.reason);
        this.#serve();
      };
      const leaving =
        <Value>(settle: (value: Value) => void) =>
        (value: Value) => {
          signal.removeEventListener("abort", onAbort);
          this.#waiters = this.#waiters.filter((other) => other !== waiter);
          settle(value);
        };
      const waiter: Waiter = { demand, start: leaving(resolve), giveUp: leaving(reject) };
      signal.addEventListener("abort", onAbort);
      // Short steps go first, so that bad input shows before days of training.
      this.#waiters = [...this.#waiters, waiter].sort((a, b) => +isTraining(a.demand) - +isTraining(b.demand));
      this.#serve();
    });
  }

  #serve(): void {
    // Trainings keep their order, so that a wide one is not passed for ever by narrow ones.
    let isBlocked = false;
    for (const { demand, start } of this.#waiters) {
      const cores = coresFor(this.#machine, demand);
      let device: string | undefined = "cpu";
      if (needsCard(this.#machine, demand)) device = this.#freeCards.shift();
      else if (isTraining(demand)) {
        isBlocked ||= cores > this.#freeCores;
        if (isBlocked) device = undefined;
      } else if (this.#freeCores > 0 || this.#shortSteps === 0) {
        // One short step may run even while trainings hold every core: otherwise it could wait for days.
        this.#shortSteps++;
      } else device = undefined;
      if (device === undefined) continue;
      this.#freeCores -= cores;
      start({ device, threads: threadsFor(this.#machine, demand) });
    }
  }
}
