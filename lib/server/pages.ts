import fs from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import path from "node:path";
import type next from "next";

export type Pages = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Starts the Next app that was built into this folder. It has its own copy of Next. */
export async function loadPages(folder: string): Promise<Pages> {
  const { config } = JSON.parse(fs.readFileSync(path.join(folder, ".next/required-server-files.json"), "utf8"));
  // As in Next's own server.js. Otherwise it would look for the source's config, and for the compiler.
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
  const createApp: typeof next = createRequire(path.join(folder, "server.js"))("next");
  const app = createApp({ dir: folder, dev: false });
  // Next would write a line of its own among the log's JSON.
  const print = console.log;
  console.log = () => {};
  await app.prepare().finally(() => Object.assign(console, { log: print }));
  return app.getRequestHandler();
}
