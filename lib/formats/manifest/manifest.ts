import { z } from "zod";
import { checkLimit, limitOf } from "@/lib/domain/api/limits";
import type { Evidence, Load, Manifest } from "@/lib/domain/ingest/evidence";
import { tableMappingsSchema } from "@/lib/domain/ingest/table";
import { shortText, wholeCount } from "@/lib/domain/runs/fields";
import { type Metrics, metricInfo } from "@/lib/domain/runs/metrics";
import { isFieldName, parseOrRefuse, readFields } from "@/lib/domain/runs/read-fields";
import type { DocumentFormat, Source } from "@/lib/formats/format";
import { isBounded } from "@/lib/formats/lm-eval/scale";
import { asNumber, looksLikeJson, notJson, parseLine, parseObject } from "@/lib/formats/text/json";
import { forEachLine } from "@/lib/formats/text/source";
import { parseYamlMap } from "@/lib/formats/text/yaml";
import { known } from "@/lib/util/collections";
import { baseName } from "@/lib/util/paths";
import { isProblem, Problem } from "@/lib/util/problem";
import { isRecord } from "@/lib/util/text";

/** Scripts quote their numbers, and leave a blank for one that they lack. Other text is left for the schema to refuse. */
function fromText(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return /^\s*(?:n\/?a|nan|null|none)?\s*$/i.test(value) ? null : (asNumber(value) ?? value);
}

const number = z.number("must be a number").min(-1e30).max(1e30);
const amount = z.preprocess(fromText, number.nullable());
const optional = (type: z.ZodNumber) => z.preprocess(fromText, type.nullable()).optional();
const count = optional(wholeCount);
const RESULT_KEYS = ["metrics", "requests", "scores"];

const resultsSchema = z.object({
  metrics: z.record(z.string().min(1).max(200), amount).nullish(),
  requests: z.strictObject({ planned: count, ok: count, cancelled: count, errored: count, missing: count }).nullish(),
  scores: z
    .array(
      z.object({
        task: shortText,
        filter: shortText.nullish(),
        metric: shortText.default("score"),
        value: amount,
        stderr: optional(number.min(0, "must not be negative")),
        samples: count,
        phase: z.enum(["before", "after"], "must be before or after").nullish(),
        limit: optional(number.positive()),
        fullSamples: count,
        lowerIsBetter: z.boolean().nullish(),
      }),
    )
    .max(20_000)
    .nullish(),
});

function toManifest(object: Record<string, unknown>, where: string): { manifest: Manifest; warnings: string[] } {
  const { fields, warnings } = readFields(
    Object.entries(object).filter(([name]) => !RESULT_KEYS.includes(name)),
    where,
  );
  const results = parseOrRefuse(resultsSchema, object, `${where}: `);
  const metrics = known(results.metrics ?? {}) as Metrics;
  const negative = Object.keys(metrics).find((key) => metricInfo(key).unit && (metrics[key] ?? 0) < 0);
  if (negative)
    throw new Problem(422, `${where}: metrics.${negative} must not be negative. Leave out a value that is not known.`);
  const percent = results.scores?.find(
    ({ metric, value }) => (isBounded(metric) || metric === "score") && (value ?? 0) > 1,
  );
  if (percent)
    throw new Problem(
      422,
      `${where}: the ${percent.task} score is ${percent.value}. Scores are fractions: 0.75, not 75.`,
    );

  const { ok, cancelled, errored, missing, planned } = known(results.requests ?? {});
  const counts = [ok, cancelled, errored].some((each) => each !== undefined)
    ? { ok: ok ?? null, cancelled: cancelled ?? null, errored: errored ?? (missing === undefined ? null : 0) }
    : null;
  const plannedRequests = planned ?? (missing ? (ok ?? 0) + (cancelled ?? 0) + (errored ?? 0) + missing : undefined);
  const load: Load | null =
    counts || Object.keys(metrics).length > 0
      ? { tool: "manifest", source: "manifest", fields: {}, metrics, counts }
      : null;
  const scores = (results.scores ?? []).map(({ task, metric, value, filter, stderr, samples, ...rest }) => ({
    task,
    filter: filter ?? null,
    metric,
    value,
    stderr: stderr ?? null,
    samples: samples ?? null,
    ...known(rest),
  }));
  return {
    manifest: { fields: { ...(plannedRequests ? { plannedRequests } : {}), ...fields }, load, scores },
    warnings,
  };
}

const tablesSchema = z.object({ tables: tableMappingsSchema.optional() });

/** A `run.json` or `run.yaml`, which unlike a line of a history can map tables. */
function toManifestFile({ tables, ...object }: Record<string, unknown>, path: string): Evidence {
  const tableMappings = parseOrRefuse(tablesSchema, known({ tables }), `${path}: `).tables;
  return { ...toManifest(object, path), ...known({ tableMappings }) };
}

/** Without its usual name, an object is a manifest if its keys are ours: other tools' files have a `model` too. */
function isManifest(value: unknown): value is Record<string, unknown> {
  if (!isRecord(value)) return false;
  const names = Object.keys(value);
  const mapsTables = Array.isArray(value.tables) && value.tables.length > 0 && tablesSchema.safeParse(value).success;
  if (mapsTables) return true;
  const ours = names.filter((name) => isFieldName(name, value[name]) || RESULT_KEYS.includes(name));
  const ownMetrics = isRecord(value.metrics) && Object.keys(value.metrics).some((key) => metricInfo(key).unit);
  const hasResults = ownMetrics || isRecord(value.requests) || Array.isArray(value.scores) || "outcome" in value;
  return hasResults ? ours.length >= names.length / 2 : ours.length === names.length && names.length >= 2;
}

/** A file that only looks like a manifest may be another tool's, so a bad value in it turns no upload away. */
function toUnnamedManifest(object: Record<string, unknown>, path: string): Evidence {
  try {
    return toManifestFile(object, path);
  } catch (error) {
    if (!isProblem(error)) throw error;
    const reason = error.message.slice(`${path}: `.length).replace(/\.$/, "");
    const isOurs = RESULT_KEYS.some((key) => key in object) || !baseName(path).includes(".");
    return isOurs ? { damage: reason } : { warnings: [`It looks like a run.json, but was not used: ${reason}.`] };
  }
}

const isNamed = ({ path }: Source, name: RegExp): boolean => name.test(baseName(path));
const HAS_OUR_KEY = /(?:^|["\s])(?:hardware|build|outcome|metrics|scores|requests|test|model|tables)"?\s*:/;
const HISTORY_NAME = /^(?:.+\.)?runs\.jsonl$/i;
const JSON_NAME = /^run\.json$/i;
const YAML_NAME = /^run\.ya?ml$/i;

export const history: DocumentFormat = {
  name: "runs-jsonl",
  detect(source) {
    const lines = source.head.split(/[\r\n]+/, 20).filter((line) => line.trim());
    return (
      isNamed(source, HISTORY_NAME) ||
      (lines.length > 1 && !isNamed(source, JSON_NAME) && isManifest(parseLine(lines[0] ?? "")))
    );
  },
  async read(source) {
    const manifests: Manifest[] = [];
    const warnings = new Map<string, string>();
    await forEachLine(source, (text, line) => {
      const [value, where] = [parseLine(text), `${source.path} line ${line}`];
      if (!isRecord(value))
        throw new Problem(
          422,
          `${where} ${notJson(text) ? `has ${notJson(text)?.what}, which JSON does not allow. Remove it` : "is not a JSON object. Edit or remove it"}, and post the file again.`,
        );
      const read = toManifest(value, where);
      if (!read.manifest.load && read.manifest.scores.length === 0 && !read.manifest.fields.outcome)
        throw new Problem(422, `${where} has no metrics, requests, scores or outcome.`);
      checkLimit("runs", manifests.push(read.manifest));
      for (const warning of read.warnings)
        if (!warnings.has(warning.slice(where.length))) warnings.set(warning.slice(where.length), warning);
    });
    return { history: manifests, warnings: [...warnings.values()].slice(0, 20) };
  },
};

export const manifestJson: DocumentFormat = {
  name: "run-json",
  detect: (source) =>
    isNamed(source, JSON_NAME) ||
    (source.bytes < 16 << 20 && looksLikeJson(source.head) && HAS_OUR_KEY.test(source.head)),
  async read(source) {
    const text = await source.text();
    if (isNamed(source, JSON_NAME)) return toManifestFile(parseObject(text), source.path);
    return isManifest(parseLine(text)) ? toUnnamedManifest(parseObject(text), source.path) : null;
  },
};

function yamlManifest(text: string): Record<string, unknown> {
  const [typed, literal] = [parseYamlMap(text), parseYamlMap(text, { literalText: true })];
  // Build 1.10 and commit 1234e56 are names, not numbers.
  const asTyped = (name: string, value: unknown): unknown =>
    typeof value === "number" || name === "env" || name === "labels" ? literal[name] : value;
  return Object.fromEntries(
    Object.entries(typed).map(([name, value]) => [name, value === null ? null : asTyped(name, value)]),
  );
}

/** YAML has no closing mark, so a last line with no end is the only sign that `0.42` may have become `0.4`. */
function withCutWarning(evidence: Evidence, text: string, path: string): Evidence {
  if (!evidence.manifest || /[\r\n][ \t]*$/.test(text)) return evidence;
  const warning = `${path} does not end with a line break. If it was cut short, its last value is wrong and later ones are lost.`;
  return { ...evidence, warnings: [...(evidence.warnings ?? []), warning] };
}

export const manifestYaml: DocumentFormat = {
  name: "run-yaml",
  detect: (source) =>
    isNamed(source, YAML_NAME) ||
    (source.bytes < limitOf("yamlBytes") && /^(?:hardware|outcome|metrics|scores|requests):/m.test(source.head)),
  async read(source) {
    const text = await source.text();
    if (isNamed(source, YAML_NAME))
      return withCutWarning(toManifestFile(yamlManifest(text), source.path), text, source.path);
    try {
      if (!isManifest(parseYamlMap(text))) return null;
    } catch {
      return null;
    }
    return withCutWarning(toUnnamedManifest(yamlManifest(text), source.path), text, source.path);
  },
};
