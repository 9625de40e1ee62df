/** What every request passes, on its way to a route or a page. Next's own hook for this would cut uploads off at 10 MB. */
import type { IncomingMessage, ServerResponse } from "node:http";
import { checkHost } from "@/lib/http/origin";
import { PROBLEM_TYPE, problemBody } from "@/lib/http/problem-body";
import { securityHeaders } from "@/lib/http/security-headers";
import { log } from "@/lib/services/log";
import { isProblem, Problem } from "@/lib/util/problem";
import { API, answer, apiRouteAt, paramsIn } from "./api";
import { observeRequest } from "./observe-request";
import type { Pages } from "./pages";

/** The build's files, and those of `public/`. */
const ASSET = /^\/(?:_next\/static\/|[\w-]+\.(?:svg|ico|png)$)/;
/** Next redirects these to the path as it should be. */
const STRAY_SLASH = /\/\/|\\|\/$/;
const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

const kindOf = (path: string): string => (path.startsWith("/api/") ? "unknown" : ASSET.test(path) ? "asset" : "page");

function decodes(path: string): boolean {
  try {
    decodeURIComponent(path);
    return true;
  } catch {
    return false;
  }
}

async function screen(request: IncomingMessage, response: ServerResponse, pages: Pages): Promise<void> {
  // Where Prometheus looks unless it is told otherwise.
  request.url = request.url?.replace(/^\/metrics(?=\?|$)/, `${API}$&`);
  const [[path = ""], method = ""] = [(request.url ?? "").split("?"), request.method];
  const route = apiRouteAt(path);
  const handlers = await route?.load();
  const handlerOf = (name: string) => handlers?.[name === "HEAD" ? "GET" : name];
  const methods = METHODS.filter((name) => !route || name === "OPTIONS" || handlerOf(name));
  const name = route?.name ?? kindOf(path);
  observeRequest(request, response, path, { method: methods.includes(method) ? method : "other", route: name });
  const headers = securityHeaders(name === "page" || name === "asset");
  for (const [header, value] of Object.entries(headers)) response.setHeader(header, value);
  // Next takes the nonce for its scripts from the request.
  request.headers["content-security-policy"] = headers["content-security-policy"];

  checkHost(request.headers.host);
  if (!methods.includes(method) || (route && method === "OPTIONS")) response.setHeader("allow", methods.join(", "));
  if (!methods.includes(method)) throw new Problem(405, `This path takes ${methods.join(", ")}, and not ${method}.`);
  if (!decodes(path))
    throw new Problem(404, "The path has a % that is not an escape of UTF-8. Write a % itself as %25.");
  if (name === "unknown" && !STRAY_SLASH.test(path))
    throw new Problem(404, `There is no such route. They are listed at ${API}/openapi.json.`);

  if (!route) return pages(request, response);
  const handler = handlerOf(method);
  if (handler) await answer(handler, paramsIn(path, route), request, response);
  else response.writeHead(204).end();
}

export async function screenRequest(request: IncomingMessage, response: ServerResponse, pages: Pages): Promise<void> {
  try {
    await screen(request, response, pages);
  } catch (error) {
    if (!isProblem(error)) log.error({ err: error, requestId: request.headers["x-request-id"] }, "request failed");
    const { status, message } = isProblem(error) ? error : new Problem(500, "Something went wrong in the server.");
    if (response.headersSent) response.destroy();
    else response.writeHead(status, { "content-type": PROBLEM_TYPE }).end(problemBody(status, message));
  }
}
