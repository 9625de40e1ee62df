import { errorCode, isProblem, messageOf } from "@/lib/domain/problem";
import { log } from "@/lib/services/log";
import { PROBLEM_TYPE, problemBody } from "./problem-body";

const RETRY_AFTER_SECONDS = "5";
const DATABASE_AWAY =
  /^(?:P1001|P1002|P1008|P1017|P2024|P2028|P2034|P2037|08\w{3}|57P0\d|53300|40001|40P01|25006|ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|ENOTFOUND|EAI_AGAIN)$/;
/** The driver and Prisma give many of these no code. A read-only database is one that is failing over. */
const DATABASE_AWAY_WORDS =
  /Connection terminated|connection timeout|timeout exceeded when trying to connect|Can't reach database|terminating connection|database system is|DatabaseNotReachable|ConnectionClosed|closed the connection|deadlock detected|not queryable|too many (?:clients|database connections)|connection slots|read-only transaction|could not (?:fsync|write to log)|\.s\.PGSQL|ECONNRESET|EPIPE/i;
const DISK_FULL = /^(?:ENOSPC|EDQUOT|53100)$/;

export function problemResponse(status: number, detail: string): Response {
  const headers = new Headers({ "content-type": PROBLEM_TYPE });
  if (status === 401) headers.set("www-authenticate", "Bearer");
  if (status === 429 || status === 503 || status === 507)
    headers.set("retry-after", status === 429 ? "60" : RETRY_AFTER_SECONDS);
  return new Response(problemBody(status, detail), { status, headers });
}

export function errorResponse(error: unknown, requestId: string): Response {
  if (isProblem(error)) {
    if (error.status >= 500) log.warn({ requestId, detail: error.message }, "request refused");
    return problemResponse(error.status, error.message);
  }
  log.error({ err: error, requestId }, "request failed");
  const [code, message] = [errorCode(error) ?? "", messageOf(error)];
  if (DISK_FULL.test(code) || /No space left on device|Disk quota exceeded/.test(message))
    return problemResponse(507, "The server's disk is full. Send this again once there is room; a retry is safe.");
  if (DATABASE_AWAY.test(code) || DATABASE_AWAY_WORDS.test(message))
    return problemResponse(503, "The database cannot be reached just now. Send this again shortly; a retry is safe.");
  return problemResponse(
    500,
    `Something went wrong in the server. Its log has the details under request ${requestId}.`,
  );
}
