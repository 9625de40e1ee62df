import { ArrowDownRight, ArrowUpRight, BellOff, Check, CircleDashed, Minus, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Look, type NamedLook } from "@/components/ui/status";
import type { PointStatus } from "@/lib/domain/regressions/judgement";
import type { TriageState } from "@/lib/domain/regressions/trends";
import { countsFor } from "@/lib/domain/runs/counting";
import type { Verdict } from "@/lib/domain/runs/run";
import { capitalised } from "@/lib/util/text";

export const POINT_LOOKS: Record<PointStatus, Look> = {
  regressed: { tone: "bad", icon: ArrowDownRight },
  improved: { tone: "good", icon: ArrowUpRight },
  steady: { tone: "neutral", icon: Minus },
  unjudged: { tone: "neutral", icon: CircleDashed },
};

const STATES: Record<TriageState, Look> = {
  open: { tone: "bad", icon: ArrowDownRight },
  accepted: { tone: "accent", icon: Check },
  dismissed: { tone: "neutral", icon: BellOff },
  recovered: { tone: "good", icon: RotateCcw },
};

export const UNCONFIRMED: NamedLook = { tone: "neutral", icon: CircleDashed, label: "Unconfirmed" };

export const statusLabel = (status: PointStatus): string =>
  status === "unjudged" ? "No history" : capitalised(status);

/** Why a run is left out of the reference. The API keeps its released word for a shortened run. */
export const asideLabel = (aside: string): string => (aside === "cut-down" ? "shortened" : aside);

/** Grey for a failed or invalid run: a crash that dropped its slow requests has not improved. */
export function PointStatusBadge({ status, run }: { status: PointStatus; run: { verdict: Verdict } }): ReactNode {
  if (status === "improved" && !countsFor("numbers", run)) return <Badge tone="neutral">Not counted</Badge>;
  const { tone, icon } = POINT_LOOKS[status];
  return (
    <Badge tone={countsFor("numbers", run) ? tone : "neutral"} icon={icon}>
      {statusLabel(status)}
    </Badge>
  );
}

/** An open regression that may still be a blip is grey. */
export function StateBadge({
  state,
  confirmed = true,
  children,
}: {
  state: TriageState;
  confirmed?: boolean;
  children?: ReactNode;
}): ReactNode {
  const isUnsure = state === "open" && !confirmed;
  return (
    <Badge {...(isUnsure ? UNCONFIRMED : STATES[state])}>
      {isUnsure ? UNCONFIRMED.label : capitalised(state)}
      {children}
    </Badge>
  );
}
