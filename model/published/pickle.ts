// Reads Python's pickles as data. A pickle may name any function to call; here only those that the caller lists exist.

export interface PickleRules {
  /** By "module.name": a value, or a function that builds one. */
  globals: ReadonlyMap<string, unknown>;
  /** Gives what is stored outside the pickle. */
  persistent(id: unknown[]): unknown;
}

/** The pickle that starts at `start`, and where it ends. Tuples and lists become arrays, and dictionaries maps. */
export function readPickle(bytes: Buffer, start: number, rules: PickleRules): { value: unknown; end: number } {
  let at = start;
  const stack: unknown[] = [];
  const marks: number[] = [];
  const memo = new Map<number, unknown>();

  function take(length: number): Buffer {
    at += length;
    if (at > bytes.length) throw new Error("it is cut short");
    return bytes.subarray(at - length, at);
  }
  const unsigned = (length: number) => take(length).readUIntLE(0, length);
  const text = (length: number) => take(length).toString();
  const line = () => text((bytes.indexOf("\n", at) + 1 || Infinity) - at).trimEnd();
  const last = (count: number) => stack.splice(-count);
  const marked = () => stack.splice(marks.pop()!);
  const push = (value: unknown) => stack.push(value);
  const append = (items: unknown[]) => {
    for (const item of items) (stack.at(-1) as unknown[]).push(item);
  };
  function setItems(items: unknown[]): void {
    const map = stack.at(-1) as Map<unknown, unknown>;
    for (let index = 0; index < items.length; index += 2) map.set(items[index], items[index + 1]);
  }
  function global(name: string): void {
    if (!rules.globals.has(name)) throw new Error(`it asks for ${name.slice(0, 80)}, which is not plain weights`);
    push(rules.globals.get(name));
  }
  function call(): void {
    const [build, parts] = last(2) as [(...parts: unknown[]) => unknown, unknown[]];
    push(build(...parts));
  }

  const operations: Record<string, () => unknown> = {
    "\x80": () => take(1), // PROTO
    "\x95": () => take(8), // FRAME
    "(": () => marks.push(stack.length),
    N: () => push(null),
    "\x88": () => push(true),
    "\x89": () => push(false),
    K: () => push(unsigned(1)),
    M: () => push(unsigned(2)),
    J: () => push(take(4).readInt32LE()),
    "\x8a": () => push(take(unsigned(1)).reduceRight((sum, byte) => 256 * sum + byte, 0)), // LONG1, never negative here
    X: () => push(text(unsigned(4))),
    "\x8c": () => push(text(unsigned(1))),
    ")": () => push([]),
    "]": () => push([]),
    "}": () => push(new Map()),
    t: () => push(marked()),
    "\x85": () => push(last(1)),
    "\x86": () => push(last(2)),
    "\x87": () => push(last(3)),
    a: () => append(last(1)),
    e: () => append(marked()),
    s: () => setItems(last(2)),
    u: () => setItems(marked()),
    q: () => memo.set(unsigned(1), stack.at(-1)),
    r: () => memo.set(unsigned(4), stack.at(-1)),
    "\x94": () => memo.set(memo.size, stack.at(-1)),
    h: () => push(memo.get(unsigned(1))),
    j: () => push(memo.get(unsigned(4))),
    c: () => global(`${line()}.${line()}`),
    "\x93": () => global(last(2).join(".")),
    R: call,
    b: () => stack.pop(), // BUILD: an object's attributes, which weights do not need
    Q: () => push(rules.persistent(stack.pop() as unknown[])),
  };
  for (;;) {
    const code = take(1).toString("latin1");
    if (code === ".") return { value: stack.pop(), end: at };
    const operation = operations[code];
    if (!operation) throw new Error(`byte ${at - 1} is not part of a file of plain weights`);
    operation();
  }
}
