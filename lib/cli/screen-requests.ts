import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { OpenApiDocument } from "@/lib/domain/openapi";
import { PROBLEM_TYPE, problemBody } from "@/lib/http/problem-body";

const API = "/api/v1";
const PAGE_METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

/** For a path, the methods that its route has. A fixed segment outranks a parameter, as it does in Next. */
function methodTable({ paths }: OpenApiDocument): (path: string) => string[] {
  const routes = Object.entries(paths)
    .sort(([a], [b]) => a.split("{").length - b.split("{").length)
    .map(([path, operations]) => ({
      pattern: new RegExp(`^${API}${path.replaceAll(".", "\\.").replace(/\{\w+\}/g, "[^/]+")}$`),
      methods: [...Object.keys(operations), ...(operations.get ? ["head"] : []), "options"].map((each) =>
        each.toUpperCase(),
      ),
    }));
  return (path) => routes.find(({ pattern }) => pattern.test(path))?.methods ?? PAGE_METHODS;
}

function decodes(path: string): boolean {
  try {
    decodeURIComponent(path);
    return true;
  } catch {
    return false;
  }
}

/**
 * Answers what Next would answer badly before any route saw it: TRACE and a broken %-escape with a 500, and a method
 * that a route lacks with an empty 405. Next's own hook for this would cut uploads off at 10 MB.
 */
export function screenRequests(server: Server, document: OpenApiDocument): void {
  const [listeners, methodsOf] = [server.listeners("request"), methodTable(document)];
  server.removeAllListeners("request").on("request", (request: IncomingMessage, response: ServerResponse) => {
    const [path = ""] = (request.url ?? "").split("?");
    const methods = methodsOf(path);
    const refuse = (status: number, detail: string, headers = {}): void =>
      void response.writeHead(status, { "content-type": PROBLEM_TYPE, ...headers }).end(problemBody(status, detail));
    if (!methods.includes(request.method ?? ""))
      refuse(405, `This path takes ${methods.join(", ")}, and not ${request.method}.`, { allow: methods.join(", ") });
    else if (!decodes(path)) refuse(404, "The path has a % that is not an escape of UTF-8. Write a % itself as %25.");
    else for (const listener of listeners) listener.call(server, request, response);
  });
}
