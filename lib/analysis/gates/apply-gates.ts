import { sortBy } from "es-toolkit";
import { GATE_NAMES } from "@/lib/domain/gates/gate-names";
import type { Gate, Verdict } from "@/lib/domain/runs/run";
import { clip } from "@/lib/util/text";
import { accuracyDropGate, accuracyGate } from "./accuracy";
import type { GateInput, GateResult } from "./gate";
import { limitsGate } from "./limits";
import { logsGate } from "./logs";
import { accountingGate, errorRateGate } from "./requests";

const OUTCOME_WORDS = {
  passed: "passed",
  failed: "failed",
  skipped: "was skipped",
  error: "ended in an error before it could pass or fail",
  timeout: "timed out",
};

function outcomeGate({ run, inputs }: GateInput): GateResult {
  if (inputs.invalidTrial && run.outcome !== "failed")
    return { status: "unknown", reason: `The A/B driver found this trial invalid: ${inputs.invalidTrial}` };
  if (run.incomplete && run.outcome !== "failed") return { status: "unknown", reason: clip(run.incomplete, 400) };
  if (!run.outcome) return null;
  const detail =
    run.outcome !== "passed" && run.outcomeMessage ? `: ${clip(run.outcomeMessage.split("\n")[0] ?? "", 200)}` : "";
  return {
    status: run.outcome === "passed" ? "pass" : run.outcome === "failed" ? "fail" : "unknown",
    reason: `The test ${OUTCOME_WORDS[run.outcome]}${detail}`,
  };
}

function artifactsGate({ run, inputs }: GateInput): GateResult {
  const damaged = run.artifacts.filter(({ error }) => error);
  if (!damaged[0]) return inputs.lostResult ? { status: "unknown", reason: inputs.lostResult } : null;
  const others = damaged.length > 1 ? `, and ${damaged.length - 1} more` : "";
  return {
    status: "unknown",
    value: damaged.length,
    limit: 0,
    reason: `${damaged[0].name} is damaged (${damaged[0].error})${others}`,
  };
}

interface GateRow {
  check(input: GateInput): GateResult;
  /** Of the gates that fail, or else of those that are unknown, the lowest gives the run its summary. */
  rank: { fail: number; unknown: number };
}

/** A failed test is best explained by what failed in it, and an absent one by why it did not run. */
const GATES: Record<Gate["name"], GateRow> = {
  logs: { check: logsGate, rank: { fail: 1, unknown: 5 } },
  error_rate: { check: errorRateGate, rank: { fail: 2, unknown: 6 } },
  liveness: { check: ({ inputs }) => inputs.liveness ?? null, rank: { fail: 3, unknown: 3 } },
  accuracy: { check: accuracyGate, rank: { fail: 4, unknown: 7 } },
  accuracy_drop: { check: accuracyDropGate, rank: { fail: 5, unknown: 8 } },
  limits: { check: limitsGate, rank: { fail: 6, unknown: 9 } },
  outcome: { check: outcomeGate, rank: { fail: 7, unknown: 1 } },
  accounting: { check: accountingGate, rank: { fail: 8, unknown: 4 } },
  artifacts: { check: artifactsGate, rank: { fail: 9, unknown: 2 } },
};

export function applyGates(input: GateInput): { gates: Gate[]; verdict: Verdict; summary: string } {
  const applied = GATE_NAMES.flatMap((name): Gate[] => {
    const result = GATES[name].check(input);
    return result ? [{ name, value: null, limit: null, ...result }] : [];
  });
  const ranked = (status: "fail" | "unknown"): Gate[] =>
    sortBy(
      applied.filter((gate) => gate.status === status),
      [({ name }) => GATES[name].rank[status]],
    );
  const [failed, unknown, passed] = [
    ranked("fail"),
    ranked("unknown"),
    applied.filter(({ status }) => status === "pass"),
  ];
  const gates = [...failed, ...unknown, ...passed];
  if (failed[0]) return { gates, verdict: "fail", summary: failed[0].reason };
  if (unknown[0]) return { gates, verdict: "invalid", summary: unknown[0].reason };
  if (passed[0])
    return {
      gates,
      verdict: "pass",
      summary: passed.length === 1 ? passed[0].reason : `All ${passed.length} gates passed`,
    };
  return {
    gates,
    verdict: "unjudged",
    summary: "No gate applies: there is no error count, threshold, log or outcome to check",
  };
}
