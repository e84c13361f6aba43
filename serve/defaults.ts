// Apart from their schema, so that the command line can show them without loading zod.
export const serveDefaults = { host: "127.0.0.1", port: 5000, charLimit: 100_000, queueLimit: 500, receiveSeconds: 30 };
