import type { LostLoad } from "@/lib/domain/ingest/evidence";
import type { DocumentFormat } from "@/lib/formats/format";
import { hasKeys, listAt, parseObject, textAt } from "@/lib/formats/text/json";
import { clip } from "@/lib/util/text";

const isAggregateJson = (start: string): boolean => hasKeys(start, "aggregation_type|per_combination_metrics");

/** Statistics across repeats are no run. But a repeat that failed may have left nothing else. */
export const aiperfAggregate: DocumentFormat = {
  name: "aiperf-aggregate",
  detect: ({ head }) =>
    isAggregateJson(head.slice(0, 4096)) || /^"?metric"?[,;\t]"?mean"?[,;\t]"?std/m.test(head.slice(0, 4096)),
  async read(source) {
    if (!/"failed_runs"\s*:\s*\[\s*\{/.test(source.head)) return {};
    const aggregate = parseObject(await source.text());
    const lostLoads = [...listAt(aggregate, "metadata.failed_runs"), ...listAt(aggregate, "failed_runs")].map(
      (failed): LostLoad => {
        const label = clip(textAt(failed, "label") ?? "a run", 100);
        return {
          label,
          reason: `AIPerf says that ${label} failed: ${clip(textAt(failed, "error") ?? "no reason", 300)}`,
        };
      },
    );
    return { lostLoads };
  },
};
