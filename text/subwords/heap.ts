/** A binary heap of numbers. The lowest priority comes first, and among equals the value of lowest `rank`. */
export class Heap {
  #priorities: number[] = [];
  #values: number[] = [];
  readonly #rank: (value: number) => number;
  size = 0;

  constructor(rank = (value: number) => value) {
    this.#rank = rank;
  }

  get firstPriority(): number {
    return this.#priorities[0]!;
  }

  push(priority: number, value: number): void {
    let slot = this.size++;
    while (slot > 0) {
      const parent = (slot - 1) >> 1;
      if (this.#precedes(parent, priority, value)) break;
      this.#set(slot, this.#priorities[parent]!, this.#values[parent]!);
      slot = parent;
    }
    this.#set(slot, priority, value);
  }

  pop(): number {
    const first = this.#values[0]!;
    const last = --this.size;
    const priority = this.#priorities[last]!;
    const value = this.#values[last]!;
    let slot = 0;
    for (let child = 1; child < last; child = 2 * slot + 1) {
      if (child + 1 < last && this.#precedes(child + 1, this.#priorities[child]!, this.#values[child]!)) child++;
      if (!this.#precedes(child, priority, value)) break;
      this.#set(slot, this.#priorities[child]!, this.#values[child]!);
      slot = child;
    }
    this.#set(slot, priority, value);
    return first;
  }

  #precedes(slot: number, priority: number, value: number): boolean {
    const own = this.#priorities[slot]!;
    return own < priority || (own === priority && this.#rank(this.#values[slot]!) < this.#rank(value));
  }

  #set(slot: number, priority: number, value: number): void {
    this.#priorities[slot] = priority;
    this.#values[slot] = value;
  }
}
