import { isPresent } from "@/lib/util/collections";
import { formatCount } from "@/lib/util/display";
import type { CaseFields } from "./run";
import { shortTestName } from "./test-name";

type Described = CaseFields & { test?: string | null };

export const NO_HARDWARE = "No hardware";

export function caseTitle(run: Described): string {
  return run.model ?? (run.test ? shortTestName(run.test) : "No model");
}

export function lengthsLabel({ isl, osl }: Pick<CaseFields, "isl" | "osl">): string | null {
  return isl === null && osl === null ? null : `${isl ?? "?"}/${osl ?? "?"}`;
}

/** How the model was served. */
export function deploymentLabel(run: CaseFields): string {
  const gpus = run.gpus === null ? null : `${run.gpus} GPU${run.gpus === 1 ? "" : "s"}`;
  return [run.framework, run.precision, run.topology ?? gpus, run.variant].filter(isPresent).join(" · ");
}

function loadLabel(run: CaseFields): string {
  const concurrency = run.concurrency === null ? null : `concurrency ${formatCount(run.concurrency)}`;
  const rate = run.requestRate === null ? null : `${run.requestRate} requests/s`;
  return [lengthsLabel(run), concurrency, rate].filter(isPresent).join(" · ");
}

/** Everything but the model and hardware. */
export function caseDetail(run: Described): string {
  return [run.kind === "perf" ? "" : run.kind, loadLabel(run), deploymentLabel(run)].filter(Boolean).join(" · ");
}

export function caseLabel(run: Described): string {
  return [`${caseTitle(run)}${run.hardware ? ` on ${run.hardware}` : ""}`, caseDetail(run)].filter(Boolean).join(" · ");
}
