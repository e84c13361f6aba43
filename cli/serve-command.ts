import type { Command } from "commander";
import { serveDefaults } from "../serve/defaults.ts";
import { beam, json, lengthPenalty, numeric, threads } from "./options.ts";

export function addServeCommand(program: Command): void {
  const { host, port, charLimit, queueLimit, receiveSeconds } = serveDefaults;
  program
    .command("serve")
    .description("serve a model with LibreTranslate's API, and a page to try it")
    .argument("<model>", "RUN/STEP, or the folder of an exported or a saved model")
    .option("--host <address>", "the address to listen on; any but loopback needs a key", host)
    .addOption(numeric("--port <number>", "the port to listen on; 0 is any free one").default(port))
    .option("--key-file <file>", "a file with the key that clients must send, instead of KUNAR_SERVE_KEY")
    .option("--tag <tag>", "the tag to translate under, where several lead to one language")
    .addOption(beam())
    .addOption(lengthPenalty())
    .addOption(threads())
    .addOption(numeric("--char-limit <count>", "the most characters in a request").default(charLimit))
    .addOption(numeric("--queue-limit <count>", "the most requests under way; more are refused").default(queueLimit))
    .addOption(
      numeric("--receive-seconds <seconds>", "the time that a request may take to arrive").default(receiveSeconds),
    )
    .addOption(json())
    .action(async (model, options) => (await import("./serve.ts")).serveCommand(model, options));
}
