export { experiment } from "./experiment.ts";
export { shardedStep } from "./shards.ts";
