import type { IncomingMessage, ServerResponse } from "node:http";
import { requestIdFrom } from "@/lib/http/request-id";
import { log } from "@/lib/services/log";
import { metrics } from "@/lib/services/metrics";
import { clip } from "@/lib/util/text";

const CLIENT_GAVE_UP = 499;

/** `method` and `route` come from fixed lists, so that no client can make the metrics grow. */
export interface Labels {
  method: string;
  route: string;
}

/** Gives a request its id and, when it ends, its log line and its count. */
export function observeRequest(request: IncomingMessage, response: ServerResponse, path: string, labels: Labels): void {
  const [requestId, began] = [requestIdFrom(request.headers["x-request-id"]), performance.now()];
  request.headers["x-request-id"] = requestId;
  response.setHeader("x-request-id", requestId);
  response.once("close", () => {
    const [status, ms] = [response.writableEnded ? response.statusCode : CLIENT_GAVE_UP, performance.now() - began];
    metrics.requests.inc({ ...labels, status });
    metrics.duration.observe(labels, ms / 1000);
    log[labels.route === "asset" ? "debug" : "info"](
      { requestId, method: request.method, path: clip(path, 1000), route: labels.route, status, ms: Math.round(ms) },
      "request",
    );
  });
}
