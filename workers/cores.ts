interface Waiter {
  count: number;
  start(): void;
}

/** Hands out a fixed number of cores. Small requests go first, so that bad input shows before days of training. */
export class Cores {
  private free: number;
  private waiters: Waiter[] = [];

  constructor(total: number) {
    this.free = total;
  }

  async with<Result>(count: number, signal: AbortSignal, use: () => Promise<Result>): Promise<Result> {
    await this.take(count, signal);
    try {
      return await use();
    } finally {
      this.free += count;
      this.serve();
    }
  }

  private take(count: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const giveUp = () => {
        this.waiters = this.waiters.filter((other) => other !== waiter);
        reject(signal.reason);
      };
      const waiter = {
        count,
        start() {
          signal.removeEventListener("abort", giveUp);
          resolve();
        },
      };
      signal.addEventListener("abort", giveUp);
      this.waiters = [...this.waiters, waiter].sort((a, b) => a.count - b.count);
      this.serve();
    });
  }

  private serve(): void {
    while (this.waiters[0] && this.waiters[0].count <= this.free) {
      const waiter = this.waiters.shift()!;
      this.free -= waiter.count;
      waiter.start();
    }
  }
}
