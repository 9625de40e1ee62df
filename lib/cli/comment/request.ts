/** One request to a forge, and what its refusal means. */
import { errorCode, messageOf } from "@/lib/util/problem";
import { clip, isRecord } from "@/lib/util/text";
import type { PullRequest } from "./pull-request";

const TIMEOUT_MS = 15_000;
/** What GitHub asks for after a rate limit that names no time. */
const USUAL_LIMIT_SECONDS = 60;

export class Refusal extends Error {
  constructor(
    message: string,
    /** Null if there was no answer. */
    readonly status: number | null,
    /** The least wait before another try. Null where one would fare no better. */
    readonly waitSeconds: number | null,
  ) {
    super(message);
  }
}

/** GitHub answers a rate limit with 403 as well as 429, so only its headers and words tell one from a weak token. */
function rateLimitOf({ status, headers }: Response, said: string): number | null {
  if (status !== 403 && status !== 429) return null;
  const header = (name: string): string | null => headers.get(`x-${name}`) ?? headers.get(name);
  // The forge's clock, since the runner's may be off.
  const until = (time: number): number => (time - (Date.parse(headers.get("date") ?? "") || Date.now())) / 1000;
  const after = headers.get("retry-after");
  const waits = [
    after === null ? Number.NaN : /^\d+$/.test(after) ? Number(after) : until(Date.parse(after)),
    header("ratelimit-remaining") === "0"
      ? until(1000 * Number.parseInt(header("ratelimit-reset") ?? "", 10))
      : Number.NaN,
    status === 429 || /rate limit/i.test(said) ? USUAL_LIMIT_SECONDS : Number.NaN,
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? null : Math.max(0, wait);
}

function refusalOf({ forge, advice, token }: PullRequest, response: Response, answer: unknown): Refusal {
  const { status } = response;
  const words = isRecord(answer) ? (answer.message ?? answer.error) : null;
  const said = typeof words === "string" ? words.replaceAll(token, "***") : "";
  const answered = `${forge} answered ${status}${said && ` (${clip(said, 200)})`}.`;
  const wait = rateLimitOf(response, said);
  if (wait !== null) return new Refusal(`${answered} Its rate limit lifts in ${Math.ceil(wait)} s.`, status, wait);
  if (status < 400) return new Refusal(`${answered} A redirect is not followed with a token.`, status, null);
  if ([401, 403, 404].includes(status)) return new Refusal(`${answered} ${advice}`, status, null);
  return new Refusal(answered, status, status >= 500 ? 0 : null);
}

export async function request(
  to: PullRequest,
  { method, path }: { method: string; path: string },
  body?: object,
): Promise<{ answer: unknown; headers: Headers }> {
  const response = await fetch(to.api + path, {
    method,
    body: body && JSON.stringify(body),
    headers: { ...to.headers, "user-agent": "Stressboard", ...(body && { "content-type": "application/json" }) },
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: unknown) => {
    if (error instanceof Error && error.name === "TimeoutError")
      throw new Refusal(`${to.forge} did not answer within ${TIMEOUT_MS / 1000} seconds.`, null, null);
    const cause = (error instanceof Error && error.cause) || error;
    throw new Refusal(`Cannot reach ${new URL(to.api).origin} (${errorCode(cause) ?? messageOf(cause)}).`, null, 0);
  });
  const answer: unknown = await response.json().catch(() => null);
  if (!response.ok) throw refusalOf(to, response, answer);
  return { answer, headers: response.headers };
}
