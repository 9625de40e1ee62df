import { type CompareInput, compareSides, pairsOf, type SideRuns } from "@/lib/analysis/release/compare";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import type { Comparison } from "@/lib/domain/release/comparison";
import { PROBLEMS } from "@/lib/domain/release/constants";
import type { Exemption, Waiver } from "@/lib/domain/release/waivers";
import { DEFAULT_SETTINGS } from "@/lib/domain/settings/settings";

const NOW = Date.UTC(2026, 5, 1);
let made = 0;

/** A passing run of case `name` on GB300, later than every one made before it. */
export function run(name: string, fields: Partial<ReleaseRun> = {}): ReleaseRun {
  const hardware = fields.hardware ?? "GB300";
  return {
    id: `run-${++made}`,
    caseId: `${name}@${hardware}`,
    startedAt: new Date(Date.UTC(2026, 0, 1, made)).toISOString(),
    test: `suite/test_load.py::test_load[${name}]`,
    kind: "perf",
    model: name,
    hardware,
    hardwareAsTyped: hardware,
    concurrency: 64,
    branch: "main",
    branchRole: "main",
    position: new Date(Date.UTC(2026, 0, 1, made)).toISOString(),
    verdict: "pass",
    summary: "All gates passed",
    metrics: { output_throughput: 1000, "tpot.p50": 20 },
    size: 1000,
    hasLoad: true,
    ...{ gpus: null, framework: null, precision: null, topology: null, variant: null, isl: null, osl: null },
    ...{ requestRate: null, streaming: null, build: null, commit: null, image: null, ciUrl: null, outcome: null },
    ...{
      experiment: null,
      study: null,
      bisect: null,
      source: null,
      loadTool: null,
      arm: null,
      cutDown: null,
      excluded: null,
      accuracyThreshold: null,
      gatedScore: null,
    },
    ...{
      regressed: false,
      stressStage: false,
      sweepPoint: false,
      judgements: [],
      peerNoise: null,
      profile: {},
      env: {},
    },
    scores: [],
    fullSize: { requests: null, samples: null },
    ...fields,
  };
}

export const testOf = (name: string): string => `suite/test_load.py::test_load[${name}]`;
export const FAILED = { verdict: "fail", summary: "CUDA out of memory" } as const;
export const INVALID = { verdict: "invalid", summary: "The load was aborted" } as const;
export const BARE = { metrics: {}, hasLoad: false, size: null };
export const SKIPPED = { ...BARE, verdict: "invalid", outcome: "skipped", summary: "The test was skipped" } as const;
export const SLOWER = { metrics: { output_throughput: 800, "tpot.p50": 20 } };

const MADE = {
  id: "id",
  caseId: null,
  test: null,
  hardware: null,
  reason: "known",
  createdBy: "qa",
  createdAt: "2026-05-01T00:00:00Z",
};

export function waiver(fields: Partial<Waiver>): Waiver {
  return {
    ...MADE,
    covers: [...PROBLEMS],
    platform: null,
    bug: null,
    owner: "qa",
    expiresAt: "2026-07-01T00:00:00Z",
    ...fields,
  };
}

export function exemption(fields: Partial<Exemption>): Exemption {
  return { ...MADE, kind: "retired", ...fields };
}

export function side(name: string, runs: ReleaseRun[]): SideRuns {
  return {
    side: { ref: `build:${name}`, kind: "build", name, revision: null, build: name, runs: runs.length },
    runs,
    notes: [],
  };
}

export function compared(baseRuns: ReleaseRun[], headRuns: ReleaseRun[], more: Partial<CompareInput> = {}): Comparison {
  const [base, head, narrowing] = [side("1.0", baseRuns), side("1.1", headRuns), more.narrowing ?? {}];
  return compareSides({
    base,
    head,
    pairs: pairsOf(base, head, narrowing),
    narrowing,
    history: [],
    plan: null,
    planned: { tests: [], emptySelections: [] },
    lastSeen: [],
    waivers: [],
    exemptions: [],
    hardware: DEFAULT_SETTINGS.hardware,
    now: NOW,
    ...more,
  });
}
