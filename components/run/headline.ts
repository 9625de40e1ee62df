import { ArrowDownRight } from "lucide-react";
import { type NamedLook, VERDICT_LOOKS } from "@/components/ui/status";
import { countsFor } from "@/lib/domain/runs/counting";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { Run } from "@/lib/domain/runs/run";
import { formatChange, plural } from "@/lib/util/display";

const REGRESSED: NamedLook = { tone: "bad", icon: ArrowDownRight, label: "Regressed" };

type Judged = Pick<Run, "verdict" | "summary" | "regressions" | "bisect">;

/** The worst that is true of a run. `verdict` is what is left to say when that is not its verdict. */
export function runHeadline(run: Judged): { look: NamedLook; answer: string; verdict?: string } {
  const [first, ...others] = run.regressions;
  if (!first || run.bisect || !countsFor("numbers", run))
    return { look: VERDICT_LOOKS[run.verdict], answer: run.summary };
  const more = others.length > 0 ? `, and ${plural(others.length, "more metric is", "more metrics are")} worse` : "";
  return {
    look: REGRESSED,
    answer: `${metricInfo(first.metric).label} is ${formatChange(first.change)} against its history${more}`,
    verdict: run.summary.replace(/\.$/, ""),
  };
}
