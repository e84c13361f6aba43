/** A float array whose first axis is the sentences of a batch. It is changed in place, since it is large. */
export class HostCache {
  shape: [sentences: number, heads: number, slots: number, size: number];
  #memory: Float32Array;

  constructor(memory: Float32Array = new Float32Array(), shape: readonly number[] = [0, 0, 0, 0]) {
    this.#memory = memory;
    this.shape = [...shape] as HostCache["shape"];
  }

  get values(): Float32Array {
    return this.#memory.subarray(0, this.shape[0] * this.#perSentence);
  }

  /** Keeps its memory for the next batch. */
  empty(sentences: number, heads: number, size: number): void {
    this.shape = [sentences, heads, 0, size];
  }

  /** The new slots hold old numbers, which a mask must hide. */
  grow(slots: number): void {
    const [sentences, heads, before, size] = this.shape;
    if (slots === before) return;
    const old = this.#memory;
    if (old.length < sentences * heads * slots * size)
      this.#memory = new Float32Array(2 * sentences * heads * slots * size);
    // From the end, so that nothing is overwritten before it has moved.
    for (let head = sentences * heads - 1; head >= 0; head--) {
      this.#memory.set(old.subarray(head * before * size, (head + 1) * before * size), head * slots * size);
    }
    this.shape[2] = slots;
  }

  /** `added` is [sentences, heads, hypotheses, size], and `slots` is [sentences, hypotheses]. */
  write(added: Float32Array, slots: Int32Array): void {
    const [sentences, heads, capacity, size] = this.shape;
    const width = slots.length / sentences;
    for (let head = 0, from = 0; head < sentences * heads; head++) {
      const first = Math.floor(head / heads) * width;
      for (let row = first; row < first + width; row++, from += size) {
        this.#memory.set(added.subarray(from, from + size), (head * capacity + slots[row]!) * size);
      }
    }
  }

  /** As a `Decoder` reorders its sentences. */
  keep(sentences: Int32Array): void {
    const length = this.#perSentence;
    for (const [to, from] of sentences.entries()) {
      if (to !== from) this.#memory.copyWithin(to * length, from * length, (from + 1) * length);
    }
    this.shape[0] = sentences.length;
  }

  get #perSentence(): number {
    return this.shape[1] * this.shape[2] * this.shape[3];
  }
}
