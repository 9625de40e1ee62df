import { plausibleFields } from "@/lib/domain/runs/read-fields";
import type { Score } from "@/lib/domain/runs/run";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { asNumber, entriesAt, hasKeys, numberAt, parseObject, textAt, valueAt } from "@/lib/formats/text/json";
import { isoTime } from "@/lib/formats/text/time";
import { known } from "@/lib/util/collections";
import { clip, isRecord } from "@/lib/util/text";
import { modelInArguments } from "./model";
import { LOWER_IS_BETTER, provesPercentScale, toFractions } from "./scale";

const NOT_METRICS = new Set(["alias", "name", "sample_len", "sample_count", "samples", ""]);

function taskScores(file: Record<string, unknown>, task: string, results: Record<string, unknown>): Score[] {
  // Task names can hold dots, so they are not part of a dotted path.
  const ofTask = (section: string): unknown => new Map(entriesAt(file, section)).get(task);
  const samples = numberAt(ofTask("n-samples"), "effective") ?? asNumber(results.sample_len);
  const fullSamples = numberAt(ofTask("n-samples"), "original");
  // A limit can exceed the set's size, and then nothing was left out.
  const whole = samples !== undefined && fullSamples !== undefined && samples >= fullSamples;
  const limit = whole
    ? undefined
    : (numberAt(file, "config.limit") ?? (fullSamples === undefined ? undefined : samples));
  const group = entriesAt(file, "group_subtasks").find(
    ([, members]) => Array.isArray(members) && members.includes(task),
  )?.[0];
  return Object.entries(results).flatMap(([key, value]) => {
    const [metric = "", filter] = key.split(/,(.*)/s);
    if (NOT_METRICS.has(key.trim()) || metric.endsWith("_stderr") || (value !== null && asNumber(value) === undefined))
      return [];
    const directions = ofTask("higher_is_better");
    const higher = isRecord(directions) ? directions[metric] : undefined;
    const lowerIsBetter = (typeof higher === "boolean" ? !higher : LOWER_IS_BETTER.test(metric)) || undefined;
    return {
      task: clip(task, 200),
      filter: filter === undefined ? null : clip(filter, 200),
      metric: clip(metric, 200),
      value: asNumber(value) ?? null,
      stderr: asNumber(results[filter === undefined ? `${metric}_stderr` : `${metric}_stderr,${filter}`]) ?? null,
      samples: samples ?? null,
      ...known({ limit, fullSamples, shots: asNumber(ofTask("n-shot")), lowerIsBetter, group }),
    };
  });
}

export const lmEvalResults: DocumentFormat = {
  name: "lm-eval-results",
  usualName: /^results_\d{4}-\d\d-\d\dT[\d.-]+\.json$/,
  detect: ({ head }) =>
    hasKeys(head, "results") &&
    (/"\w+_stderr(?:,[^"]*)?"\s*:|"[\w@]+,[\w-]+"\s*:/.test(head) || hasKeys(head, "versions|n-shot|group_subtasks")),
  async read(source) {
    const file = parseObject(await source.text());
    if (!isRecord(file.results)) return null;
    const scores = Object.entries(file.results).flatMap(([task, results]) =>
      isRecord(results) ? taskScores(file, task, results) : [],
    );
    if (scores.length === 0) throw new DamagedFile("it has no scores");
    const modelArguments = valueAt(file, "config.model_args");
    const version = textAt(file, "lm_eval_version");
    const fields = plausibleFields({
      // With an adapter, model_name is the adapter's path, so the arguments come first.
      model:
        (typeof modelArguments === "string"
          ? modelInArguments(modelArguments)
          : textAt(modelArguments, "pretrained", "model")) ?? textAt(file, "model_name"),
      startedAt: isoTime((numberAt(file, "date") ?? 0) * 1000),
      env: version ? { lm_eval: version } : undefined,
    });
    const warnings = provesPercentScale(scores)
      ? ["It has scores on a 0–100 scale. Those of bounded metrics, such as accuracy, were rescaled to 0–1."]
      : [];
    return {
      scoreSets: [{ source: "results", fields, scores: toFractions(scores) }],
      warnings,
    };
  },
};
