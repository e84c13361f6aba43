/** A compute process runs many shards of one step, which need not each build the same thing. Keys name stored folders. */
export function rememberLast<Value>(): (key: string, make: () => Value | Promise<Value>) => Promise<Value> {
  let last: { key: string; value: Value } | undefined;
  return async (key, make) => {
    if (last?.key !== key) last = { key, value: await make() };
    return last.value;
  };
}
