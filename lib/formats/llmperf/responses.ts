import type { ErrorGroup } from "@/lib/domain/runs/run";
import { mergeGroups } from "@/lib/formats/aiperf/failures";
import type { DocumentFormat } from "@/lib/formats/format";
import { hasKeys, numberAt, textAt, valueAt } from "@/lib/formats/text/json";
import { readLargeJson } from "@/lib/formats/text/large-json";
import { measuresOf, tpotOf } from "@/lib/formats/text/request-list";
import { isPresent } from "@/lib/util/collections";
import { describeDistribution } from "@/lib/util/statistics";
import { errorOfCode } from "./summary";

/** One success's value of each metric, or NaN. */
function metricsOf(response: unknown): Record<string, number> {
  const at = (name: string): number => numberAt(response, name) ?? Number.NaN;
  // An answer with no text has a TTFT of 0.
  const [e2e, ttft, tokens] = [at("end_to_end_latency_s"), at("ttft_s") || Number.NaN, at("number_output_tokens")];
  return {
    e2e: e2e * 1000,
    ttft: ttft * 1000,
    tpot: tpotOf({ e2e: e2e * 1000, ttft: ttft * 1000, outputTokens: tokens }),
    user_e2e_throughput: tokens / e2e,
    input_tokens: at("number_input_tokens"),
    output_tokens: tokens,
  };
}

/** Each request's latencies, from which its TPOT follows. They have no start times, so there is no timeline or rate. */
export const llmperfResponses: DocumentFormat = {
  name: "llmperf-responses",
  detect: ({ head }) => /^\s*\[/.test(head) && hasKeys(head, "error_code", "ttft_s", "end_to_end_latency_s"),
  async read(source) {
    const successes: Record<string, number>[] = [];
    const errors: ErrorGroup[] = [];
    await readLargeJson(source, /^$/, (response) => {
      if (isPresent(valueAt(response, "error_code")))
        errors.push(errorOfCode(numberAt(response, "error_code"), textAt(response, "error_msg"), 1));
      else successes.push(metricsOf(response));
    });
    const distributions = Object.keys(metricsOf({})).map((family) =>
      describeDistribution(
        family,
        successes.map((measures) => measures[family] ?? Number.NaN),
      ),
    );
    return {
      loads: [
        {
          tool: "llmperf",
          source: "copy",
          fields: { streaming: true },
          metrics: Object.assign({}, ...distributions),
          measures: measuresOf(
            successes.map((own) => ({ ...own, inputTokens: own.input_tokens, outputTokens: own.output_tokens })),
          ),
          counts: { ok: successes.length, errored: errors.length, cancelled: 0 },
          errors: mergeGroups(errors),
        },
      ],
    };
  },
};
