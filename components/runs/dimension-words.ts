/** Dimensions, their values and the filters on them, as people read them. */

import { valueLabel } from "@/components/ui/value-labels";
import { PURPOSE_NAMES, type Purpose, type Reason, reasonsAgainst } from "@/lib/domain/runs/counting";
import { type Dimension, dimensionOf, rangeOf, type Value } from "@/lib/domain/runs/dimensions";
import type { RunFilter } from "@/lib/domain/runs/filters";
import { shortTestName } from "@/lib/domain/runs/test-name";
import {
  DASH,
  formatCount,
  formatLimit,
  formatPercent,
  formatScore,
  formatTime,
  formatUnder,
} from "@/lib/util/display";
import { capitalised } from "@/lib/util/text";

export const SECTIONS = ["Fields", "Serving settings", "Labels", "Environment", "Metrics"] as const;
type Section = (typeof SECTIONS)[number];

const SECTION_OF: Partial<Record<string, Section>> = {
  profile: "Serving settings",
  labels: "Labels",
  env: "Environment",
  metrics: "Metrics",
};
export const sectionOf = ({ path }: Dimension): Section => SECTION_OF[path[0] ?? ""] ?? "Fields";

const NAME_KINDS: Partial<Record<Section, string>> = {
  "Serving settings": "setting",
  Labels: "label",
  Environment: "variable",
};
/** What a name of the team's own is the name of. */
export const nameKindOf = (dimension: Dimension): string | undefined => NAME_KINDS[sectionOf(dimension)];

/** For a number that was measured, which is rounded. Any other is shown whole. */
export const isMeasured = ({ path }: Dimension): boolean =>
  path[0] === "metrics" || (path[0] === "gatedScore" && (path[1] === "value" || path[1] === "stderr"));

export function formatValue(dimension: Dimension, value: Value | undefined): string {
  if (value === null || value === undefined) return DASH;
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (dimension.type === "time") return formatTime(value);
  if (typeof value === "string" || dimension.type === "mixed") return valueLabel(dimension.key, String(value));
  if (dimension.unit === "fraction") return formatPercent(value);
  if (isMeasured(dimension))
    return dimension.path[0] === "metrics" ? formatUnder(dimension.unit, value) : formatScore(value);
  return Number.isInteger(value) ? formatCount(value) : formatLimit(value);
}

function nameOf(dimension: Dimension): string {
  const kind = nameKindOf(dimension);
  return kind ? `${capitalised(kind)} ${dimension.label}` : dimension.label;
}

function conditionOn(dimension: Dimension, given: string): string {
  const { type, unit = "" } = dimension;
  if (type === "time") {
    const [from = "", to = from] = given.split("..").map(timeInWords);
    return from === to ? from : [from && `from ${from}`, to && `to ${to}`].filter(Boolean).join(" ");
  }
  const range = type === "number" || (type === "mixed" && given.includes("..")) ? rangeOf(given) : null;
  if (!range) return type === "mixed" ? `= ${given}` : valueLabel(dimension.key, given);
  const [from, to] = [range.from, range.to].map((end) => end?.toLocaleString("en-US", { maximumFractionDigits: 20 }));
  const span = from === to ? from : !from ? `≤ ${to}` : !to ? `≥ ${from}` : `${from} to ${to}`;
  return `${span} ${unit}`.trim();
}

const eitherOf = new Intl.ListFormat("en-GB", { type: "disjunction" });

const ROLE_WORDS: Partial<Record<string, string>> = { release: "a release branch", other: "any other branch" };

export type Given = Partial<Record<string, string>>;

function leftOut(purpose: Purpose, { branch, branchRole, build }: Given): string {
  const reasons: readonly Reason[] = reasonsAgainst(purpose, { anyBranch: Boolean(branch || branchRole || build) });
  const offMain = reasons.includes("release-branch");
  const kinds = reasons.filter((reason) => !(offMain && reason.endsWith("-branch")));
  return `No ${eitherOf.format(kinds)} runs${offMain ? ", main only" : ""}`;
}

function timeInWords(time: string): string {
  // With no zone, the API reads UTC and a browser its own.
  return /(?:Z|[+-]\d\d:\d\d)$/.test(time) && Date.parse(time) ? formatTime(time) : time;
}

type OwnControl = "q" | "without" | "where";
type Field = "model" | "hardware" | "kind" | "isl" | "osl" | "concurrency" | "precision" | "framework";
type RunField = "build" | "branch" | "verdict" | "experiment" | "study" | "bisect";

/** Every other filter of the API, so that a new one cannot narrow the list unseen. */
const FILTER_WORDS: Partial<Record<string, (value: string, all: Given) => string>> = {
  from: (time) => `From ${timeInWords(time)}`,
  to: (time) => `To ${timeInWords(time)}`,
  caseId: () => "One case",
  test: (test) => `Test ${shortTestName(test)}`,
  signature: () => "One log finding",
  failure: () => "One failure",
  regressed: (flag) => (flag === "true" ? "Regressed" : "Not regressed"),
  unresolved: (flag) => (flag === "true" ? "Unresolved failures" : "No unresolved failures"),
  branchRole: (roles) => `On ${eitherOf.format(roles.split(",").map((role) => ROLE_WORDS[role] ?? role))}`,
  countsFor(given, all) {
    const purpose = PURPOSE_NAMES.find((name) => name === given);
    return purpose ? leftOut(purpose, all) : `Counts for ${given}`;
  },
} satisfies Record<Exclude<keyof RunFilter, OwnControl | Field | RunField>, (value: string, all: Given) => string>;

/** Null for a parameter that is no such filter. */
export function filterInWords(name: string, given: string, all: Given = {}): string | null {
  if (Object.hasOwn(FILTER_WORDS, name)) return FILTER_WORDS[name]?.(given, all) ?? null;
  const dimension = dimensionOf(name);
  if (dimension?.type === "boolean") return `${dimension.label}: ${{ true: "yes", false: "no" }[given] ?? given}`;
  return dimension && `${nameOf(dimension)} ${conditionOn(dimension, given)}`;
}

const ABSENT: Partial<Record<string, string>> = {
  excluded: "Not excluded",
  cutDown: "Not shortened",
  experiment: "Not a trial",
  study: "In no study",
  bisect: "In no bisection",
};

export function absenceInWords(key: string): string {
  const dimension = dimensionOf(key);
  return (dimension && ABSENT[key]) ?? `${dimension ? nameOf(dimension) : key} not set`;
}
