import { sum } from "es-toolkit";
import type { RequestMeasures } from "@/lib/domain/ingest/evidence";
import { asNumber, listAt } from "@/lib/formats/text/json";
import { measuresOf } from "@/lib/formats/text/request-list";

/** With the details saved, each list has an entry for every request. Its times are in seconds, and a failure's are 0. */
export function detailedRequests(result: Record<string, unknown>): RequestMeasures | undefined {
  const [gaps, errors] = [listAt(result, "itls"), listAt(result, "errors")];
  const numbers = (key: string): (number | undefined)[] => listAt(result, key).map(asNumber);
  const [ttfts, starts] = [numbers("ttfts"), numbers("start_times")];
  const [inputs, outputs] = [numbers("input_lens"), numbers("output_lens")];
  if (ttfts.length === 0 || gaps.length !== ttfts.length) return undefined;
  return measuresOf(
    ttfts.map((ttft, at) => {
      const [own, start] = [gaps[at], starts[at] ? starts[at] * 1000 : undefined];
      if (!ttft || ttft < 0 || errors[at] || !Array.isArray(own)) return { start };
      const e2e = ttft + sum(own.map((gap) => asNumber(gap) ?? Number.NaN));
      return { start, ttft: ttft * 1000, e2e: e2e * 1000, inputTokens: inputs[at], outputTokens: outputs[at] };
    }),
  );
}
