// A hash table from two word numbers to their expected links. A slot's four fields share a cache line.

const [SOURCE, TARGET, COUNT, NEXT_COUNT, FIELDS] = [0, 1, 2, 3, 4];

function firstSlot(source: number, target: number): number {
  const hash = Math.imul(Math.imul(source, 0x9e3779b1) ^ target, 0x85ebca6b);
  return (hash ^ (hash >>> 15)) << 2;
}

export class PairTable {
  /** Word numbers plus one, so that 0 marks a free slot. */
  private keys = new Int32Array(1024 * FIELDS);
  private counts = new Float32Array(this.keys.buffer);
  private size = 0;
  /** Means nothing, but keeps `prefetch` from being optimised away. */
  lastRead = 0;

  /** The pair's slot, or else a free one, whose count is 0. It is valid until the next `reserve`. */
  find(source: number, target: number): number {
    const { keys } = this;
    const mask = keys.length - FIELDS;
    let slot = firstSlot(source, target) & mask;
    while (keys[slot + SOURCE] !== 0 && (keys[slot + SOURCE] !== source + 1 || keys[slot + TARGET] !== target + 1)) {
      slot = (slot + FIELDS) & mask;
    }
    return slot;
  }

  /**
   * Draws these pairs' slots into the processor's cache. Reads that nothing branches on overlap, while `find` would wait
   * for each in turn.
   */
  prefetch(sources: Int32Array, targets: Int32Array): void {
    const { keys } = this;
    const mask = keys.length - FIELDS;
    let read = 0;
    for (let row = 0; row < sources.length; row++) {
      const source = sources[row]!;
      for (let column = 0; column < targets.length; column++) read ^= keys[firstSlot(source, targets[column]!) & mask]!;
    }
    this.lastRead = read;
  }

  /** Makes room for this many calls of `insert`. */
  reserve(pairs: number): void {
    while ((this.size + pairs) * FIELDS > 0.7 * this.keys.length) {
      const old = this.keys;
      this.keys = new Int32Array(2 * old.length);
      this.counts = new Float32Array(this.keys.buffer);
      for (let from = 0; from < old.length; from += FIELDS) {
        if (old[from + SOURCE] === 0) continue;
        const to = this.find(old[from + SOURCE]! - 1, old[from + TARGET]! - 1);
        for (let field = 0; field < FIELDS; field++) this.keys[to + field] = old[from + field]!;
      }
    }
  }

  insert(source: number, target: number): number {
    const slot = this.find(source, target);
    if (this.keys[slot + SOURCE] === 0) {
      this.keys[slot + SOURCE] = source + 1;
      this.keys[slot + TARGET] = target + 1;
      this.size++;
    }
    return slot;
  }

  count(slot: number): number {
    return this.counts[slot + COUNT]!;
  }

  /** Takes effect at `finishPass`. */
  add(slot: number, links: number): void {
    this.counts[slot + NEXT_COUNT]! += links;
  }

  /** Replaces the counts with those added since the last call, and sums them by word. */
  finishPass(bySource: Float64Array, byTarget: Float64Array): void {
    const { keys, counts } = this;
    bySource.fill(0);
    byTarget.fill(0);
    for (let slot = 0; slot < keys.length; slot += FIELDS) {
      if (keys[slot + SOURCE] === 0) continue;
      const count = counts[slot + NEXT_COUNT]!;
      counts[slot + COUNT] = count;
      counts[slot + NEXT_COUNT] = 0;
      bySource[keys[slot + SOURCE]! - 1]! += count;
      byTarget[keys[slot + TARGET]! - 1]! += count;
    }
  }
}
