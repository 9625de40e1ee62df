/** Runs the API's route handlers straight from Node's requests. Through Next, each would cost several milliseconds more. */

import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { ROUTES } from "@/app/api/v1/routes";
import { paced } from "@/lib/http/answers";
import { JsonAnswer } from "@/lib/http/json-answer";
import type { RouteHandler, RouteTable } from "@/lib/http/route";
import { log } from "@/lib/services/log";
import { errorCode } from "@/lib/util/problem";

export const API = "/api/v1";

export interface ApiRoute {
  /** As in `/api/v1/runs/{id}`. */
  name: string;
  pattern: RegExp;
  load: RouteTable[string];
}

/** A fixed segment outranks a parameter, as it does in Next. */
const API_ROUTES: ApiRoute[] = Object.entries<RouteTable[string]>(ROUTES)
  .sort(([a], [b]) => a.split("{").length - b.split("{").length)
  .map(([path, load]) => ({
    name: API + path,
    pattern: new RegExp(`^${API}${path.replaceAll(".", "\\.").replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
    load,
  }));

export const apiRouteAt = (path: string): ApiRoute | undefined => API_ROUTES.find(({ pattern }) => pattern.test(path));

export function paramsIn(path: string, { pattern }: ApiRoute): Record<string, string> {
  const given = Object.entries(pattern.exec(path)?.groups ?? {});
  return Object.fromEntries(given.map(([name, value]) => [name, decodeURIComponent(value)]));
}

function toRequest(incoming: IncomingMessage, outgoing: ServerResponse): Request {
  const { method, url } = incoming;
  const clientLeft = new AbortController();
  outgoing.once("close", () => outgoing.writableFinished || clientLeft.abort());
  return new Request(`http://localhost${url}`, {
    method,
    headers: Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]),
    signal: clientLeft.signal,
    ...(method !== "GET" && method !== "HEAD" && { body: paced(incoming), duplex: "half" }),
  });
}

async function send(response: Response, outgoing: ServerResponse): Promise<void> {
  const { status, headers, body } = response;
  outgoing.statusCode = status;
  for (const [name, value] of headers) outgoing.setHeader(name, name === "set-cookie" ? headers.getSetCookie() : value);
  if (response instanceof JsonAnswer) return void outgoing.end(Buffer.from(response.whole));
  if (body && outgoing.req.method !== "HEAD") return pipeline(body, outgoing);
  outgoing.end();
  await body?.cancel();
}

export async function answer(
  handler: RouteHandler,
  params: Record<string, string>,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<void> {
  const response = await handler(toRequest(incoming, outgoing), { params: Promise.resolve(params) });
  // The client sees an answer that breaks off as a closed connection, and never as a whole one.
  await send(response, outgoing).catch((error: unknown) => {
    const clientLeft = /^ERR_STREAM_(?:PREMATURE_CLOSE|DESTROYED|UNABLE_TO_PIPE)$/.test(errorCode(error) ?? "");
    if (!clientLeft) log.error({ err: error, requestId: incoming.headers["x-request-id"] }, "an answer broke off");
    outgoing.destroy();
  });
}
