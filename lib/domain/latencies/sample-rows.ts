import type { RequestSample, SampledRequest } from "./latencies";

export function rowsOfSample(sample: RequestSample): SampledRequest[] {
  return sample.position.map((position, at) => ({
    position,
    line: sample.line[at] ?? null,
    sentAt: sample.sentAt[at] ?? null,
    inputTokens: sample.inputTokens[at] ?? null,
    outputTokens: sample.outputTokens[at] ?? null,
    ttft: sample.ttft[at] ?? null,
    tpot: sample.tpot[at] ?? null,
    e2e: sample.e2e[at] ?? null,
  }));
}
