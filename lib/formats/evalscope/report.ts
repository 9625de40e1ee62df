import { plausibleFields } from "@/lib/domain/runs/read-fields";
import type { Score } from "@/lib/domain/runs/run";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { entriesAt, hasKeys, listAt, numberAt, parseIfObject, textAt, valueAt } from "@/lib/formats/text/json";
import { known } from "@/lib/util/collections";
import { formatCount, plural } from "@/lib/util/display";
import { clip } from "@/lib/util/text";

/** In the second schema a metric's name is in parts: `pass_at_k` of `accuracy`, where `k` is 4. */
function nameOf(metric: unknown): string {
  const aggregation = textAt(metric, "identity.aggregation");
  const parts = [
    textAt(metric, "identity.name") ?? "score",
    aggregation === "mean" ? undefined : aggregation,
    ...entriesAt(metric, "identity.dimensions").map(([name, value]) => `${name}=${value}`),
  ];
  return textAt(metric, "name", "legacy_name") ?? parts.filter(Boolean).join(" ");
}

function scoreOf(task: string, metric: unknown): Score {
  const [value, samples] = [numberAt(metric, "score"), numberAt(metric, "num")];
  const scale = numberAt(metric, "semantics.value_range.max") === 100 ? 100 : 1;
  return {
    task: clip(task, 200),
    filter: null,
    metric: clip(nameOf(metric), 200),
    // With no samples it writes a score of 0.
    value: value === undefined || samples === 0 ? null : Number((value / scale).toPrecision(12)),
    stderr: null,
    samples: samples ?? null,
    ...known({ lowerIsBetter: textAt(metric, "semantics.direction") === "lower_is_better" || undefined }),
  };
}

function ownVerdict(report: unknown, task: string): string | undefined {
  if (valueAt(report, "execution_summary.incomplete") !== true) return undefined;
  const [done, asked = 0] = ["succeeded", "requested"].map((key) => numberAt(report, `execution_summary.${key}`));
  return `EvalScope calls its ${clip(task, 100)} evaluation incomplete: ${formatCount(done)} of ${plural(asked, "sample")} succeeded`;
}

export const evalscopeReport: DocumentFormat = {
  name: "evalscope-report",
  detect: ({ head }) => hasKeys(head, "dataset_name", "model_name", "metrics", "macro_score|execution_summary|num"),
  async read(source) {
    const report = parseIfObject(await source.text());
    const task = textAt(report, "dataset_name");
    if (!task || !Array.isArray(report?.metrics)) return null;
    const metrics = listAt(report, "metrics").filter((metric) => textAt(metric, "semantics.kind") !== "diagnostic");
    if (metrics.length === 0) throw new DamagedFile("it has no scores");
    const fields = plausibleFields({ model: textAt(report, "model_name") });
    const scores = metrics.map((metric) => scoreOf(task, metric));
    return { scoreSets: [{ source: "results", fields, scores, incomplete: ownVerdict(report, task) }] };
  },
};
