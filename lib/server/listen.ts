/** The production server. It is a bundle of its own, so that the command's other work does not load it. */
import { once } from "node:events";
import http from "node:http";
import compression from "compression";
import { memoize } from "es-toolkit";
import { startBackgroundWork } from "@/lib/services/background";
import { log } from "@/lib/services/log";
import { health } from "@/lib/services/overview/board";
import { finishDeliveries } from "@/lib/services/webhooks/deliver";
import { watchConnections } from "./connections";
import { loadPages, type Pages } from "./pages";
import { screenRequest } from "./screen-requests";

/** It asks nothing of a request or a response that is Express's own. */
type Middleware = (request: http.IncomingMessage, response: http.ServerResponse, next: () => void) => void;

/** Resolves to a function that stops the server, once the requests and webhook messages in flight are done. */
export async function listen(host: string, port: number, appFolder: string): Promise<() => Promise<void>> {
  // A fault in one request must not end the others.
  process.on("uncaughtException", (error) => log.error({ err: error }, "an error was not handled"));
  await health();
  await startBackgroundWork();
  // Next takes a second to start, and a board that has only been posted to does without it.
  const pagesIn = memoize(loadPages);
  const pages: Pages = async (request, response) => (await pagesIn(appFolder))(request, response);
  // The usual level takes three times as long over a large answer, to make it a fifth smaller.
  const compress = compression({ level: 2 }) as Middleware;
  const server = http.createServer(
    // Node would cut off any upload that takes over five minutes. Only a silent connection is dropped instead.
    { requestTimeout: 0, headersTimeout: 60_000, keepAliveTimeout: Number(process.env.KEEP_ALIVE_TIMEOUT) || 65_000 },
    (request, response) => compress(request, response, () => screenRequest(request, response, pages)),
  );
  server.setTimeout(15 * 60_000);
  const close = watchConnections(server);
  await once(server.listen(port, host), "listening");
  return async () => {
    await close();
    await finishDeliveries();
  };
}
