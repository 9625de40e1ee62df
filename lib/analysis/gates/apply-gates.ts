import { GATE_NAMES, type Gate, type Verdict } from "@/lib/domain/runs/run";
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

const GATES: Record<Gate["name"], (input: GateInput) => GateResult> = {
  outcome: outcomeGate,
  logs: logsGate,
  liveness: ({ inputs }) => inputs.liveness ?? null,
  error_rate: errorRateGate,
  accounting: accountingGate,
  accuracy: accuracyGate,
  accuracy_drop: accuracyDropGate,
  limits: limitsGate,
  artifacts: artifactsGate,
};

/** A failed test is best explained by what failed in it, and an absent one by why it did not run. */
const TELLING_FAILURES: Gate["name"][] = [
  "logs",
  "error_rate",
  "liveness",
  "accuracy",
  "accuracy_drop",
  "limits",
  "outcome",
];
const TELLING_GAPS: Gate["name"][] = [
  "outcome",
  "artifacts",
  "liveness",
  "accounting",
  "logs",
  "error_rate",
  "accuracy",
  "accuracy_drop",
  "limits",
];

export function applyGates(input: GateInput): { gates: Gate[]; verdict: Verdict; summary: string } {
  const applied = GATE_NAMES.flatMap((name): Gate[] => {
    const result = GATES[name](input);
    return result ? [{ name, value: null, limit: null, ...result }] : [];
  });
  const having = (status: Gate["status"], order: readonly Gate["name"][]): Gate[] =>
    applied.filter((gate) => gate.status === status).sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  const [failed, unknown, passed] = [
    having("fail", TELLING_FAILURES),
    having("unknown", TELLING_GAPS),
    having("pass", GATE_NAMES),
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
