import type { Command } from "commander";

export function addReadCommand(_program: Command): void {}
