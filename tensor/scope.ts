// Who frees memory. Every new tensor belongs to the innermost open scope and is freed when that scope ends,
// unless the scope returns it or `keep` takes it out. A kept tensor lives until `free`.
// Freeing a handle leaves the memory to any view of it; using a freed handle throws.
import { bridge, type Tensor } from "./bridge.ts";

const scopes: Set<Tensor>[] = [];

function forEachTensor(value: unknown, visit: (tensor: Tensor) => void): void {
  if (typeof value === "bigint") visit(value as Tensor);
  else if (Array.isArray(value)) for (const item of value) forEachTensor(item, visit);
  else if (value?.constructor === Object) forEachTensor(Object.values(value), visit);
}

/** Tensors in the result, also inside arrays and plain objects, pass to the enclosing scope. */
export function scope<Result>(body: () => Result): Result {
  const owned = new Set<Tensor>();
  const outer = scopes.at(-1);
  scopes.push(owned);
  try {
    const result = body();
    if (result instanceof Promise) throw new Error("A tensor scope cannot span an await.");
    forEachTensor(result, (tensor) => {
      if (!owned.has(tensor)) return;
      if (!outer) throw new Error("A tensor that leaves the outermost scope must be kept.");
      owned.delete(tensor);
      outer.add(tensor);
    });
    return result;
  } finally {
    scopes.pop();
    if (owned.size > 0) bridge().free(...owned);
  }
}

/** Makes the caller the owner of the tensors in `value`. */
export function keep<Value>(value: Value): Value {
  forEachTensor(value, (tensor) => {
    for (const owned of scopes) owned.delete(tensor);
  });
  return value;
}

/** Runs `body` in a scope and keeps what it returns. */
export function kept<Value>(body: () => Value): Value {
  return scope(() => keep(body()));
}

export function free(...values: unknown[]): void {
  forEachTensor(values, (tensor) => bridge().free(tensor));
}

/** Gives an operator's results to the innermost scope. */
export function adopt<Result>(result: Result): Result {
  const owned = scopes.at(-1);
  forEachTensor(result, (tensor) => {
    if (!owned) throw new Error("A tensor was made outside every scope.");
    owned.add(tensor);
  });
  return result;
}
