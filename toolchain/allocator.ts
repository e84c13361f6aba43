/**
 * For a process that computes. Memory that goes back to the system after each step has to be faulted in again for the
 * next. Huge pages make the faults that remain, and large products, cheaper.
 */
export const allocatorVariables = {
  MALLOC_MMAP_MAX_: "0",
  MALLOC_TRIM_THRESHOLD_: String(2 ** 32),
  GLIBC_TUNABLES: "glibc.malloc.hugetlb=1",
};
