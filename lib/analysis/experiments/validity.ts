/** Whether trials are evidence: each complete, and all alike but for what the experiment varies. */

import { pick, uniqBy } from "es-toolkit";
import { logsGate } from "@/lib/analysis/gates/logs";
import { recordedOf } from "@/lib/analysis/gates/requests";
import { whatDiffers } from "@/lib/analysis/regressions/metric-regressions";
import type { RunInputs } from "@/lib/domain/ingest/draft";
import { caseLabel } from "@/lib/domain/runs/case-label";
import type { Gate, JudgedRun, Run } from "@/lib/domain/runs/run";
import { type Difference, describeDifference } from "@/lib/domain/runs/serving-settings";
import { parseTestId } from "@/lib/domain/runs/test-id";
import { isPresent } from "@/lib/util/collections";
import { formatCount } from "@/lib/util/display";
import { canonicalJson } from "@/lib/util/text";

export interface TrialRun extends JudgedRun, Pick<Run, "id" | "caseId" | "excluded" | "cutDown"> {
  inputs: RunInputs;
  number: number;
}

/** A score is not among them: the harness stops at the first failure, so a failed trial is expected to lack one. */
const NEEDED_EVEN_IN_FAILURE: Gate["name"][] = ["outcome", "artifacts", "accounting"];

const hasRecords = ({ requests }: TrialRun): boolean => recordedOf(requests) > 0;
const hasLogs = ({ logs }: TrialRun): boolean =>
  logs.some(({ source, state }) => state === "read" && (source === "server" || source === "captured"));

function accountingFlaw(run: TrialRun, all: TrialRun[]): string | null {
  const { missing, planned } = run.requests;
  if (missing) return `${formatCount(missing)} of its ${formatCount(planned)} planned requests are not recorded`;
  return !hasRecords(run) && all.some(hasRecords) ? "It has no request records, which other trials have" : null;
}

function logsFlaw(run: TrialRun, all: TrialRun[]): string | null {
  // A fatal finding fails the gate before it looks at which logs are there.
  const gate = logsGate({
    run: { ...run, findings: [] },
    inputs: run.inputs,
    workflow: parseTestId(run.test).workflow,
  });
  if (gate?.status === "unknown") return gate.reason;
  return !hasLogs(run) && all.some(hasLogs) ? "It has no log, which other trials have" : null;
}

export function flawsOf(run: TrialRun, all: TrialRun[]): string[] {
  const noArm = run.arm === null ? ["It has no arm. Give it control or treatment"] : [];
  if (run.verdict === "invalid") return [...noArm, run.summary];
  const unknown = run.gates.filter(({ name, status }) => status === "unknown" && NEEDED_EVEN_IN_FAILURE.includes(name));
  const accounting = unknown.some(({ name }) => name === "accounting") ? null : accountingFlaw(run, all);
  return [...noArm, ...unknown.map(({ reason }) => reason), accounting, logsFlaw(run, all)].filter(isPresent);
}

/** `profile.kv_cache_config` also names the settings inside it. */
function isVaried(key: string, varies: string[]): boolean {
  return varies.some((name) => key === name || (name.includes(".") && key.startsWith(`${name}.`)));
}

/** What the arms may always differ in, and the trials of one arm never. */
const CODE = ["build", "commit"] as const;

/** An image that only one of two trials records may well be another image. */
function differencesBetween(a: TrialRun, b: TrialRun): Difference[] {
  const named = ([...CODE, "image"] as const).map((key) => ({ key, base: a[key], head: b[key] }));
  return [
    ...named.filter(({ base, head }) => base !== head),
    ...whatDiffers(a, b).filter(({ key }) => key !== "image"),
  ];
}

export function mismatchesOf(runs: TrialRun[], varies: string[]): string[] {
  const [first, other] = uniqBy(runs, ({ caseId }) => caseId);
  const cases =
    first && other
      ? [
          `Trials ${first.number} and ${other.number} are of different cases: ${caseLabel(first)}, and ${caseLabel(other)}`,
        ]
      : [];
  const unlike = uniqBy(runs, (run) => canonicalJson(pick(run, ["arm", ...CODE, "image", "env", "profile"])));
  const found = new Map<string, string>();
  for (const [at, a] of unlike.entries()) {
    for (const b of unlike.slice(at + 1)) {
      for (const difference of differencesBetween(a, b).filter(({ key }) => !found.has(key))) {
        const varied = isVaried(difference.key, [...CODE, ...varies]);
        if (varied && a.arm !== b.arm) continue;
        const why = varied ? "within one arm" : "in something that varies does not name";
        found.set(
          difference.key,
          `Trials ${a.number} and ${b.number} differ ${why}: ${describeDifference(difference)}`,
        );
      }
    }
  }
  return [...cases, ...found.values()];
}
