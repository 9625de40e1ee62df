import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { checkHost } from "@/lib/http/origin";
import { PROBLEM_TYPE, problemBody } from "@/lib/http/problem-body";
import { securityHeaders } from "@/lib/http/security-headers";
import { isProblem, Problem } from "@/lib/util/problem";
import { observeRequest } from "./observe-request";

const API = "/api/v1";
/** The build's files, and those of `public/`. */
const ASSET = /^\/(?:_next\/static\/|[\w-]+\.(?:svg|ico|png)$)/;
const PAGE_METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

/** By the paths of the API. */
type Methods = Record<string, string[]>;

interface Route {
  name: string;
  methods: string[];
}

/** A fixed segment outranks a parameter, as it does in Next. */
function routeTable(paths: Methods): (path: string) => Route {
  const routes = Object.entries(paths)
    .sort(([a], [b]) => a.split("{").length - b.split("{").length)
    .map(([path, own]) => ({
      name: API + path,
      pattern: new RegExp(`^${API}${path.replaceAll(".", "\\.").replace(/\{\w+\}/g, "[^/]+")}$`),
      methods: [...own, ...(own.includes("GET") ? ["HEAD"] : []), "OPTIONS"],
    }));
  return (path) =>
    routes.find(({ pattern }) => pattern.test(path)) ?? {
      name: path.startsWith("/api/") ? "unknown" : ASSET.test(path) ? "asset" : "page",
      methods: PAGE_METHODS,
    };
}

function decodes(path: string): boolean {
  try {
    decodeURIComponent(path);
    return true;
  } catch {
    return false;
  }
}

/** Next would answer TRACE and a broken %-escape with a 500, and a method that a route lacks with an empty 405. */
function check({ method = "", headers }: IncomingMessage, path: string, { methods }: Route): void {
  checkHost(headers.host);
  if (!methods.includes(method)) throw new Problem(405, `This path takes ${methods.join(", ")}, and not ${method}.`);
  if (!decodes(path))
    throw new Problem(404, "The path has a % that is not an escape of UTF-8. Write a % itself as %25.");
}

/** Stands before Next, for every request. Next's own hook for this would cut uploads off at 10 MB. */
export function screenRequests(server: Server, paths: Methods): void {
  const [listeners, routeOf] = [server.listeners("request"), routeTable(paths)];
  server.removeAllListeners("request").on("request", (request: IncomingMessage, response: ServerResponse) => {
    // Where Prometheus looks unless it is told otherwise.
    request.url = request.url?.replace(/^\/metrics(?=\?|$)/, `${API}$&`);
    const [[path = ""], method = ""] = [(request.url ?? "").split("?"), request.method];
    const route = routeOf(path);
    observeRequest(request, response, path, {
      method: route.methods.includes(method) ? method : "other",
      route: route.name,
    });
    const headers = securityHeaders(route.name === "page" || route.name === "asset");
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    // Next takes the nonce for its scripts from the request.
    request.headers["content-security-policy"] = headers["content-security-policy"];
    try {
      check(request, path, route);
    } catch (error) {
      if (!isProblem(error)) throw error;
      if (error.status === 405) response.setHeader("allow", route.methods.join(", "));
      response.writeHead(error.status, { "content-type": PROBLEM_TYPE }).end(problemBody(error.status, error.message));
      return;
    }
    for (const listener of listeners) listener.call(server, request, response);
  });
}
