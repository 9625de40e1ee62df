import { type Finding, LOG_ROLES, type LogSummary } from "@/lib/domain/runs/run";
import { workerCounts } from "@/lib/domain/runs/topology";
import { isPresent } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";
import { matchesGlob } from "@/lib/util/glob";
import { baseName } from "@/lib/util/paths";
import { clip, listInWords } from "@/lib/util/text";
import type { GateInput, GateResult, Ungated } from "./gate";

export const KEEP_LOGS_ADVICE = "Worker logs were not kept. Set TLLM_DISAGG_STRESS_KEEP_LOGS=1 to keep them";

export function describeFatal(finding: Finding): string {
  const where = `${baseName(finding.file)} line ${finding.line}`;
  const message = clip(finding.message, 200);
  return finding.role === "cause"
    ? `${message} (${where})`
    : `The server failed, but the cause is not in these logs. The first symptom is "${message}" (${where})`;
}

function missingExpected(run: Ungated): string | null {
  for (const pattern of run.expectLogs ?? []) {
    const matching = run.artifacts.filter(({ name }) => matchesGlob(name, pattern));
    if (matching.length === 0) return `The expected log ${pattern} is missing`;
    const unread = matching.find(
      ({ name, bytes }) => bytes === 0 || run.logs.find((log) => log.file === name)?.state !== "read",
    );
    if (unread) return `The expected log ${unread.name} is ${unread.bytes === 0 ? "empty" : "unreadable"}`;
  }
  return null;
}

function isDisaggregated({ run, workflow }: GateInput): boolean {
  return (
    workflow === "disaggregated" ||
    workflow === "mixed" ||
    (run.kind === "stress" && workflow === "other" && workerCounts(run.topology) !== null)
  );
}

/** One log may hold all of a role's workers. Several, but fewer than there are workers, means that some are lost. */
function missingWorkers(input: GateInput, logs: LogSummary[]): string | null {
  const { run } = input;
  if (run.kind !== "stress" || !logs.some((log) => log.role)) return null;
  // A router can also stand before ordinary servers, each of which does both context and generation.
  const servers = logs.filter((log) => log.source === "server" && log.role !== "proxy");
  if (!isDisaggregated(input) && servers.length > 0 && servers.every((log) => !log.role)) return null;
  const absent = LOG_ROLES.filter((role) => !logs.some((log) => log.role === role));
  if (absent.length > 0) return `This stress run has only some of its logs: there is no ${absent.join(" or ")} log`;
  const workers = workerCounts(run.topology);
  for (const role of ["context", "generation"] as const) {
    const kept = logs.filter((log) => log.role === role).length;
    if (workers && kept > 1 && kept < workers[role])
      return `This stress run has logs for only ${kept} of its ${workers[role]} ${role} workers`;
  }
  return null;
}

const processOf = (file: string): string => file.replace(/(?:[._-](?:std)?(?:out|err))?(?:\.(?:log|txt))?$/i, "");

/** `server.err` beside `server.out`: a process may write to only one of its streams. */
function isEmptyStream({ file, state }: LogSummary, logs: LogSummary[]): boolean {
  return state === "empty" && logs.some((other) => other.state === "read" && processOf(other.file) === processOf(file));
}

export function workerLogsNotKept(input: GateInput): boolean {
  return isDisaggregated(input) && input.run.outcome !== "skipped" && !input.run.logs.some((log) => log.role);
}

export function logsGate(input: GateInput): GateResult {
  const { run } = input;
  const fatal = run.findings.filter((finding) => finding.severity === "fatal");
  const expected = (log: LogSummary): boolean =>
    (run.expectLogs ?? []).some((pattern) => matchesGlob(log.file, pattern));
  // An empty stderr file is not a lost server log.
  const logs = run.logs.filter(
    (log) =>
      (log.source === "server" && !isEmptyStream(log, run.logs)) ||
      (log.source === "captured" && log.state === "read") ||
      expected(log),
  );
  if (fatal[0]) return { status: "fail", value: fatal.length, limit: 0, reason: describeFatal(fatal[0]) };
  if (logs.length === 0 && !run.expectLogs?.length && run.kind !== "stress") return null;
  const advice = workerLogsNotKept(input) ? `. ${KEEP_LOGS_ADVICE}` : "";
  const unread = logs.filter((log) => log.state !== "read");
  const problem = [
    missingExpected(run),
    unread[0]
      ? `${listInWords(unread.map((log) => log.file))} ${unread.length === 1 ? `is ${unread[0].state}` : "are empty or unreadable"}`
      : null,
    logs.length === 0 ? `This stress run has no server log or captured output${advice}` : null,
    missingWorkers(input, logs),
  ].find(isPresent);
  if (problem) return { status: "unknown", limit: 0, reason: problem };
  const read = logs.every((log) => log.source === "captured") ? "the captured output" : plural(logs.length, "log");
  return { status: "pass", value: 0, limit: 0, reason: `Nothing fatal in ${read}${advice}` };
}
