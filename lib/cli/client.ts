import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import { errorCode, isProblem, messageOf, Problem } from "@/lib/util/problem";
import { isRecord } from "@/lib/util/text";
import { note } from "./terminal";

export interface ClientOptions {
  url?: string;
  token?: string;
  retries: number;
  json?: boolean;
}

/** The content is made anew for each try. */
export interface Body {
  type: string;
  content(): AsyncIterable<Buffer> | Iterable<Buffer>;
}

interface Call<T> {
  method: string;
  route: string;
  body?: Body;
  /** Checked, so that a proxy's own 200 is never taken for the board's. */
  answer: z.ZodType<T>;
  /** How long the board may say nothing. */
  silenceMs?: number;
  /** Makes the answer from a 200 that is not JSON. */
  receive?(content: AsyncIterable<Buffer>): Promise<T>;
}

export const DEFAULT_URL = "http://127.0.0.1:3000";
const SILENCE_MS = 15 * 60_000;
const WORTH_RETRYING = [408, 429, 500, 502, 503, 504, 507];
const UNREACHABLE = 503;

export function jsonBody(value: unknown): Body {
  return { type: "application/json", content: () => [Buffer.from(JSON.stringify(value))] };
}

export function serverOf({ url }: ClientOptions): string {
  const address = (url || process.env.STRESSBOARD_URL || DEFAULT_URL).trim().replace(/(?:\/api\/v1)?\/*$/, "");
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address))
    throw new Problem(422, `The server's address must look like ${DEFAULT_URL}, but is "${address}".`);
  return address;
}

function authorisationOf(options: ClientOptions): Record<string, string> {
  const token = (options.token || process.env.STRESSBOARD_TOKEN)?.trim();
  if (token && !/^[ -~]+$/.test(token)) throw new Problem(422, "The token holds characters that no token has.");
  return token ? { authorization: `Bearer ${token}` } : {};
}

/** Node's fetch gives up after five minutes without an answer, and judging a large upload can take longer. */
async function exchange(
  url: string,
  headers: Record<string, string>,
  { method, body, receive, silenceMs = SILENCE_MS }: Call<unknown>,
): Promise<{ response: IncomingMessage; value: unknown }> {
  const request = (/^https/i.test(url) ? https : http).request(url, {
    method,
    headers: { ...headers, ...(body && { "content-type": body.type }) },
    timeout: silenceMs,
  });
  const source = Readable.from(body?.content() ?? [], { objectMode: false });
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request.on("response", resolve).on("error", reject);
      request.on("timeout", () => request.destroy(new Error("it stopped answering")));
      source.on("error", reject).pipe(request);
    });
    const value = receive && response.statusCode === 200 ? await receive(response) : parsed(await text(response));
    return { response, value };
  } catch (error) {
    if (isProblem(error)) throw error;
    const cause = errorCode(error) ?? messageOf(error);
    throw new Problem(UNREACHABLE, `Cannot reach ${new URL(url).origin} (${cause}).`);
  } finally {
    source.destroy();
    request.destroy();
  }
}

function parsed(content: string): unknown {
  try {
    return content === "" ? undefined : JSON.parse(content);
  } catch {
    return null;
  }
}

function refusal({ statusCode = 0, headers }: IncomingMessage, answer: unknown): Problem {
  if (statusCode < 400)
    return new Problem(
      statusCode,
      `The server redirects to ${headers.location}. Set STRESSBOARD_URL to the board's own address.`,
    );
  const detail = isRecord(answer) && typeof answer.detail === "string" ? answer.detail : "Check STRESSBOARD_URL.";
  const hint = statusCode === 401 ? " The command takes it from STRESSBOARD_TOKEN." : "";
  return new Problem(statusCode, `The server answered ${statusCode}. ${detail}${hint}`);
}

/** Calls the board, and tries again with growing waits while it is away or busy. */
export async function call<T>(options: ClientOptions, wanted: Call<T>): Promise<T> {
  const [server, headers] = [serverOf(options), authorisationOf(options)];
  for (let attempt = 0; ; attempt++) {
    let leastWait = 0;
    try {
      const { response, value } = await exchange(`${server}/api/v1${wanted.route}`, headers, wanted);
      leastWait = Number(response.headers["retry-after"]) || 0;
      if ((response.statusCode ?? 0) >= 300) throw refusal(response, value);
      if (wanted.answer.safeParse(value).success) return value as T;
      throw new Problem(422, `What answered at ${server} is not a Stressboard that this command understands.`);
    } catch (error) {
      if (!isProblem(error) || !WORTH_RETRYING.includes(error.status) || attempt >= options.retries) throw error;
      // The jitter keeps the jobs of one pipeline from coming back together.
      const seconds = Math.min(60, Math.max(leastWait, 2 ** attempt * (0.75 + Math.random() / 2)));
      note(`${error.message} Trying again in ${seconds.toFixed(1)} s (${attempt + 1} of ${options.retries}).`);
      await sleep(seconds * 1000);
    }
  }
}
