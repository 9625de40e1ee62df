/** What each request has. It is apart from the schemas, so that pages need not load zod. */

/** Those that each request has one of. */
export const REQUEST_LATENCIES = ["ttft", "tpot", "e2e"] as const;
export type RequestLatency = (typeof REQUEST_LATENCIES)[number];
export const LATENCIES = [...REQUEST_LATENCIES, "chunk_latency"] as const;

export const SLOWEST = 10;
