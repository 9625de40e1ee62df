import type { Counts } from "@/lib/domain/ingest/evidence";
import type { Requests } from "@/lib/domain/runs/run";
import { formatApart, formatCount, formatPercent, plural } from "@/lib/util/display";
import { DEFAULT_LIMITS, type GateInput, type GateResult, isAbove } from "./gate";

export function recordedOf({ ok, cancelled, errored, unsplit }: Counts): number {
  return (ok ?? 0) + (cancelled ?? 0) + (errored ?? 0) + (unsplit ?? 0);
}

/** Where a source counts only successes, the rest of the planned requests are errors. */
export function accountFor(counts: Counts | null, planned: number | null, cancels: boolean): Requests {
  if (!counts) return { planned, ok: null, cancelled: null, errored: null, missing: null };
  const rest = planned === null ? null : Math.max(0, planned - recordedOf(counts));
  const onlySuccesses = counts.ok !== null && counts.errored === null && counts.unsplit === undefined;
  if (!onlySuccesses || rest === null) return { planned, ...counts, missing: rest };
  if (cancels && rest > 0 && counts.cancelled === null) return { planned, ...counts, unsplit: rest, missing: 0 };
  return { planned, ok: counts.ok, cancelled: counts.cancelled ?? 0, errored: rest, missing: 0 };
}

const ofPlanned = (planned: number | null): string =>
  planned === null ? "" : ` of the ${formatCount(planned)} planned`;

export function describeAbort(recorded: number, planned: number | null): string {
  return `The load was aborted after ${plural(recorded, "request")}${ofPlanned(planned)}`;
}

export function accountingGate({ run, inputs, workflow }: GateInput): GateResult {
  const { planned } = run.requests;
  const leavesRecords = run.kind === "stress" && workflow !== "marathon" && workflow !== "mixed";
  const { unrecorded = 0 } = inputs;
  // An aborted, self-contradicting or cut load never passes, whether or not a count was planned.
  if (planned === null && !leavesRecords && !inputs.aborted && !inputs.disagreement && unrecorded === 0) return null;
  const limit = run.minAccounted ?? DEFAULT_LIMITS.minAccounted;
  const recorded = recordedOf(run.requests);
  const value = planned === null || !inputs.counts ? null : recorded / planned;
  const unknown = (reason: string): GateResult => ({ status: "unknown", value, limit, reason });
  if (inputs.disagreement) return unknown(`The files disagree on request counts: ${inputs.disagreement}`);
  if (inputs.aborted) return unknown(describeAbort(recorded, planned));
  if (recorded === 0)
    return unknown(
      planned === null
        ? "This stress run has no request records. Post AIPerf's profile_export.jsonl or its summary"
        : `None${ofPlanned(planned)} requests is recorded`,
    );
  if (planned === null && isAbove(limit, recorded / (recorded + unrecorded)))
    return unknown(
      `At least ${plural(recorded + unrecorded, "request")} began, and the records have only ${formatCount(recorded)}. Post the whole file, with AIPerf's summary`,
    );
  if (planned === null || value === null)
    return {
      status: "pass",
      limit,
      reason: `${plural(recorded, "request is", "requests are")} recorded, and no count was planned`,
    };
  const rule = limit === 1 ? "all must be" : `${formatPercent(limit)} must be`;
  const tally = `${formatCount(recorded)} of ${plural(planned, "planned request")} ${recorded === 1 ? "is" : "are"} recorded`;
  if (isAbove(limit, value)) return unknown(`Only ${tally}, and ${rule}: ${formatCount(planned - recorded)} missing`);
  const reason =
    recorded === planned
      ? `All ${plural(planned, "planned request")} ${planned === 1 ? "is" : "are"} accounted for`
      : recorded > planned
        ? `${formatCount(recorded)} requests are recorded, more than the ${formatCount(planned)} planned`
        : `${tally}, and ${rule}`;
  return { status: "pass", value, limit, reason };
}

export function errorRateGate({ run, inputs }: GateInput): GateResult {
  if (!inputs.counts) return null;
  const { ok, errored, cancelled, unsplit = 0 } = run.requests;
  const limit = run.maxErrorRate ?? DEFAULT_LIMITS.maxErrorRate;
  const unknown = (reason: string): GateResult => ({ status: "unknown", limit, reason });
  if (ok === null) return unknown("The number of successful requests is not given");
  if (errored === null && unsplit === 0) {
    const needed = run.kind === "stress" || run.maxErrorRate !== null || ok === 0;
    return needed
      ? unknown(`The source counts only successes (${formatCount(ok)}). Give plannedRequests to tell how many failed`)
      : null;
  }
  const rate = (failed: number): number => failed / (ok + failed);
  const [least, most] = [errored ?? 0, (errored ?? 0) + unsplit];
  if (ok + most === 0)
    return unknown(
      cancelled
        ? `All ${plural(cancelled, "request")} were cancelled, so there is no error rate`
        : "No request is recorded, so there is no error rate",
    );
  if (unsplit > 0 && !isAbove(rate(least) || 0, limit)) {
    const told = `${formatCount(most)} of ${plural(ok + most, "request")} failed or were cancelled`;
    if (!isAbove(rate(most), limit))
      return {
        status: "pass",
        limit,
        reason: `${told}, which is within ${formatPercent(limit)} even if all of them failed`,
      };
    return unknown(`${told}, and this source cannot tell which. Post AIPerf's summary JSON or per-request records`);
  }
  const value = rate(least);
  const failed = isAbove(value, limit);
  const counted = `${formatCount(least)} of ${plural(ok + least, "request")}${cancelled ? " that were not cancelled" : ""} failed`;
  const reason = `${counted}: ${formatApart(value * 100, limit * 100, value === 0 || value === 1 ? 0 : value < 0.1 ? 2 : 1)}%, ${failed ? "above" : "within"} the limit of ${formatPercent(limit)}`;
  return { status: failed ? "fail" : "pass", value, limit, reason };
}
