import type { Load } from "@/lib/domain/ingest/evidence";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import type { DocumentFormat } from "@/lib/formats/format";
import { hasKeys, numberAt, parseObject, textAt } from "@/lib/formats/text/json";
import { checkedCount } from "@/lib/formats/text/numbers";
import { clip } from "@/lib/util/text";

const OUTCOMES = new Map([
  ["pass", "passed"],
  ["fail", "failed"],
]);

function accountedLoads(result: unknown): Load[] {
  const [records, cancelled, errored] = ["records", "cancelled", "errors"].map((key) =>
    checkedCount(numberAt(result, `accounting.${key}`), `accounting.${key}`),
  );
  if (records === undefined || cancelled === undefined || errored === undefined || cancelled + errored > records)
    return [];
  return [
    {
      tool: "aiperf",
      source: "harness",
      fields: {},
      metrics: {},
      counts: { ok: records - cancelled - errored, cancelled, errored },
    },
  ];
}

/** The A/B driver's `result.json`. */
export const trialResult: DocumentFormat = {
  name: "ab-trial-result",
  detect: ({ head }) => hasKeys(head, "arm", "status"),
  async read(source) {
    const text = await source.text();
    // The driver's summary lists every trial, and is not one itself.
    if (!text.trimStart().startsWith("{")) return null;
    const result = parseObject(text);
    const [arm, status] = [textAt(result, "arm"), textAt(result, "status")];
    if (!arm || !status) return null;
    const outcome = OUTCOMES.get(status);
    const reason = textAt(result, "reason");
    return {
      trial: {
        fields: plausibleFields({ arm, outcome }),
        invalid: !outcome,
        reason: reason ? clip(reason, 500) : null,
      },
      loads: accountedLoads(result),
    };
  },
};
