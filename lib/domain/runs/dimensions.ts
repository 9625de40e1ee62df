/** All that runs can be filtered, sorted, grouped and exported by. A new field of a run is one row here. */
import { compareNaturally } from "@/lib/util/text";
import { METRIC_FAMILIES, metricInfo } from "./metrics";
import { modelKey, normaliseHardware } from "./names";
import { testKey } from "./test-name";

export type Value = string | number | boolean | null;

interface Row {
  label: string;
  /** A setting or a label is `mixed`: it may be a number in one run and text in the next. */
  type: "text" | "number" | "boolean" | "time" | "mixed";
  unit?: string;
  /** Where a run has it, if that is not under its key. */
  path?: string[];
  /** The column that holds it, where one does. */
  column?: string;
  /** Whether all the runs of a case share that column. */
  ofCase?: true;
  /** Turns what a person typed into what is stored. */
  normalise?(typed: string): string;
  /** Whether a filter may list several, with commas. */
  several?: true;
}

export interface Dimension extends Row {
  key: string;
  path: string[];
}

const FIELDS = {
  id: { label: "Run", type: "text", column: "id" },
  startedAt: { label: "Started", type: "time", column: "startedAt" },
  verdict: { label: "Verdict", type: "text", column: "verdict", several: true },
  summary: { label: "Reason", type: "text" },
  kind: { label: "Kind", type: "text", column: "kind", ofCase: true, several: true },
  model: { label: "Model", type: "text", column: "modelKey", ofCase: true, normalise: modelKey },
  hardware: {
    label: "Hardware",
    type: "text",
    column: "hardware",
    ofCase: true,
    normalise: normaliseHardware,
    several: true,
  },
  gpus: { label: "GPUs", type: "number" },
  framework: { label: "Framework", type: "text", column: "framework", ofCase: true },
  precision: { label: "Precision", type: "text", column: "precision", ofCase: true },
  topology: { label: "Topology", type: "text" },
  variant: { label: "Variant", type: "text" },
  isl: { label: "ISL", type: "number", unit: "tokens", column: "isl", ofCase: true },
  osl: { label: "OSL", type: "number", unit: "tokens", column: "osl", ofCase: true },
  concurrency: { label: "Concurrency", type: "number", column: "concurrency", ofCase: true },
  requestRate: { label: "Request rate", type: "number", unit: "requests/s" },
  streaming: { label: "Streaming", type: "boolean" },
  build: { label: "Build", type: "text", column: "build" },
  commit: { label: "Commit", type: "text" },
  branch: { label: "Branch", type: "text", column: "branch" },
  image: { label: "Image", type: "text" },
  test: { label: "Test", type: "text", column: "testKey", normalise: testKey },
  outcome: { label: "Outcome", type: "text", several: true },
  caseId: { label: "Case", type: "text", column: "caseId" },
  cutDown: { label: "Shortened", type: "text", column: "cutDown" },
  accuracyThreshold: { label: "Accuracy threshold", type: "number" },
  "requests.planned": { label: "Requests planned", type: "number" },
  "requests.ok": { label: "Requests answered", type: "number" },
  "requests.cancelled": { label: "Requests cancelled", type: "number" },
  "requests.errored": { label: "Requests failed", type: "number" },
  "requests.missing": { label: "Requests missing", type: "number" },
  "score.task": { label: "Eval task", type: "text", path: ["gatedScore", "task"] },
  "score.value": { label: "Accuracy", type: "number", path: ["gatedScore", "value"] },
  "score.stderr": { label: "Accuracy's standard error", type: "number", path: ["gatedScore", "stderr"] },
  "score.samples": { label: "Eval samples", type: "number", path: ["gatedScore", "samples"] },
  excluded: { label: "Excluded", type: "text", column: "excluded" },
  experiment: { label: "Experiment", type: "text", column: "experiment" },
  arm: { label: "Arm", type: "text" },
  study: { label: "Study", type: "text", column: "study" },
  bisect: { label: "Bisection", type: "text", column: "bisect" },
  commitsSinceGood: { label: "Commits since the last good one", type: "number" },
  commitsToBad: { label: "Commits to the first bad one", type: "number" },
  source: { label: "Path", type: "text" },
  pathPattern: { label: "Path pattern", type: "text" },
  loadTool: { label: "Load tool", type: "text" },
  ciUrl: { label: "CI job", type: "text" },
  receivedAt: { label: "Received", type: "time", column: "receivedAt" },
  testSeconds: { label: "Test duration", type: "number", unit: "s" },
  plannedRequests: { label: "Requests to record", type: "number" },
  minAccounted: { label: "Least share recorded", type: "number" },
  maxErrorRate: { label: "Highest error rate", type: "number" },
  accuracyMetric: { label: "Gated score", type: "text" },
  maxAccuracyDrop: { label: "Largest accuracy drop", type: "number" },
  incomplete: { label: "Why incomplete", type: "text" },
} satisfies Record<string, Row>;

/** By the prefix of their keys. `metrics.` is for a team's own, since a built-in metric needs none. */
export const MAPS = { profile: "profile", env: "env", label: "labels", path: "pathParts", metrics: "metrics" };

export const FIELD_DIMENSIONS: Dimension[] = Object.entries<Row>(FIELDS).map(([key, row]) => ({
  key,
  path: key.split("."),
  ...row,
}));
const BY_KEY = new Map(FIELD_DIMENSIONS.map((each) => [each.key, each]));
const MAP_OF = new Map(Object.entries(MAPS));

function metric(key: string, name: string): Dimension {
  const { label, unit } = metricInfo(name);
  return { key, label, unit, type: "number", path: ["metrics", name] };
}

/** Null for a key that names nothing a run can have. */
export function dimensionOf(key: string): Dimension | null {
  const field = BY_KEY.get(key === "score" ? "score.value" : key);
  if (field) return { ...field, key };
  const [, prefix = key, name] = /^([^.]+)\.(.+)$/s.exec(key) ?? [];
  const family = Object.hasOwn(METRIC_FAMILIES, prefix) ? METRIC_FAMILIES[prefix] : undefined;
  if (family) return Boolean(family.distribution) === Boolean(name) ? metric(key, key) : null;
  const map = MAP_OF.get(prefix);
  if (!map || !name) return null;
  if (map === "metrics") return metric(key, name);
  return {
    key,
    label: prefix === "path" && /^\d/.test(name) ? `Path part ${name}` : name,
    type: "mixed",
    path: [map, name],
  };
}

export function dimensionsIn(keys: string | undefined): Dimension[] {
  return keys?.split(",").flatMap((key) => dimensionOf(key) ?? []) ?? [];
}

/** Of keys as runs store them, such as `team` in `labels`. In order, map by map. */
export function dimensionsAt(keys: { map: string; name: string }[]): Dimension[] {
  return keys
    .flatMap(({ map, name }) => {
      const prefix = [...MAP_OF].find(([, field]) => field === map)?.[0];
      const builtIn = map === "metrics" ? dimensionOf(name) : null;
      if (builtIn?.path[0] === "metrics" && builtIn.path[1] === name) return builtIn;
      return (prefix && dimensionOf(`${prefix}.${name}`)) || [];
    })
    .sort((a, b) => compareNaturally(a.path.join(), b.path.join()));
}

export function valueIn(run: object, { path }: Dimension): Value {
  // Explore reads half a million values for a large study, and a general `get` takes a tenth of a second more.
  let value: unknown = run;
  for (const key of path) value = typeof value === "object" && value !== null ? Reflect.get(value, key) : null;
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean" ? value : null;
}

/** What a filter on a number asks for: `8`, `4..8`, `..2000` or `40..`. Null for other text. */
export function rangeOf(text: string): { from?: number; to?: number } | null {
  const ends = text.split("..");
  const [from, to] = [ends[0], ends.at(-1)].map((end) => (end?.trim() ? Number(end) : undefined));
  const given = [from, to].filter((end) => end !== undefined);
  return ends.length <= 2 && given.length > 0 && given.every(Number.isFinite) ? { from, to } : null;
}
