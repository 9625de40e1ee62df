import { REQUEST_ERRORED, REQUEST_OK, type RequestMeasures, type RequestRecords } from "@/lib/domain/ingest/evidence";
import type { ErrorGroup } from "@/lib/domain/runs/run";
import { errorGroup, MOST_ERROR_GROUPS } from "@/lib/formats/aiperf/failures";

/** A request that ended. Times are in seconds, as Python's clocks give them. */
export interface EndedRequest {
  start: number;
  end: number;
  firstToken?: number;
  inputTokens?: number;
  outputTokens?: number;
  error?: ErrorGroup;
}

export type MeasuredRequest = Partial<Record<keyof RequestMeasures, number>>;

export function tpotOf({ e2e = 0, ttft = Number.NaN, outputTokens = 0 }: MeasuredRequest): number {
  return outputTokens > 1 && e2e > ttft ? (e2e - ttft) / (outputTokens - 1) : Number.NaN;
}

export function measuresOf(requests: MeasuredRequest[]): RequestMeasures {
  const column = (name: keyof RequestMeasures): number[] => requests.map((request) => request[name] ?? Number.NaN);
  return {
    start: column("start"),
    e2e: column("e2e"),
    ttft: column("ttft"),
    tpot: requests.map((request) => request.tpot ?? tpotOf(request)),
    inputTokens: column("inputTokens"),
    outputTokens: column("outputTokens"),
    line: column("line"),
  };
}

function measured({ start, end, firstToken = 0, inputTokens, outputTokens, error }: EndedRequest): MeasuredRequest {
  if (error) return { start: start * 1000 };
  const ttft = firstToken >= start ? (firstToken - start) * 1000 : undefined;
  return { start: start * 1000, e2e: (end - start) * 1000, ttft, inputTokens, outputTokens };
}

export function recordsOf(requests: EndedRequest[]): RequestRecords {
  return {
    ...measuresOf(requests.map(measured)),
    status: requests.map(({ error }) => (error ? REQUEST_ERRORED : REQUEST_OK)),
    end: requests.map(({ start, end }) => Math.max(start, end) * 1000),
  };
}

/** An error that a tool gives only as text: `HTTPStatusError("Server error '503 Service Unavailable' for url…")`. */
export function errorInWords(text: string, count = 1): ErrorGroup {
  const opening = text.slice(0, 400);
  const code = /(?:^|['"]|HTTP(?: Error)? )([45]\d\d)(?: |$)/.exec(opening)?.[1];
  const type = /\b[A-Z]\w*(?:Error|Exception|Timeout)\b/.exec(opening)?.[0];
  const isRefused = /ConnectError|connection attempts failed|connection refused/i.test(opening);
  return errorGroup(code ? Number(code) : undefined, isRefused ? "ConnectionRefused" : type, opening, count);
}

/** Failed requests by code and type, the commonest first. `firstAt` is in seconds after `from`. */
export function errorsOf(requests: EndedRequest[], from: number): ErrorGroup[] {
  const groups = new Map<string, ErrorGroup>();
  for (const { error, end } of requests.toSorted((a, b) => a.end - b.end)) {
    if (!error) continue;
    const key = `${error.code} ${error.type}`;
    const group = groups.get(key) ?? { ...error, count: 0, firstAt: Math.max(0, end - from) };
    group.count++;
    groups.set(key, group);
  }
  return [...groups.values()].sort((a, b) => b.count - a.count).slice(0, MOST_ERROR_GROUPS);
}
