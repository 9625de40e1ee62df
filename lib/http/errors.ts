import { log } from "@/lib/services/log";
import { outageBehind } from "@/lib/services/outage";
import { isProblem } from "@/lib/util/problem";
import { PROBLEM_TYPE, problemBody } from "./problem-body";

const RETRY_AFTER_SECONDS = "5";

export function problemResponse(status: number, detail: string, members?: object): Response {
  const headers = new Headers({ "content-type": PROBLEM_TYPE });
  if (status === 401) headers.set("www-authenticate", "Bearer");
  if (status === 429 || status === 503 || status === 507)
    headers.set("retry-after", status === 429 ? "60" : RETRY_AFTER_SECONDS);
  return new Response(problemBody(status, detail, members), { status, headers });
}

export async function errorResponse(error: unknown, requestId: string): Promise<Response> {
  if (isProblem(error)) {
    if (error.status >= 500) log.warn({ requestId, detail: error.message }, "request refused");
    return problemResponse(error.status, error.message, error.members);
  }
  log.error({ err: error, requestId }, "request failed");
  const outage = await outageBehind(error);
  if (outage) return problemResponse(outage.status, outage.message);
  return problemResponse(
    500,
    `Something went wrong in the server. Its log has the details under request ${requestId}.`,
  );
}
