import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Badge } from "@/components/ui/status";
import { CAUSE_LABELS, type Cause } from "@/lib/domain/explanation/causes";
import type { Reason } from "@/lib/domain/explanation/explanation";
import { compareHref } from "@/lib/domain/run-comparison/address";

export function CauseBadge({ cause }: { cause: Cause }): ReactNode {
  return <Badge tone={cause === "none" || cause === "unknown" ? "neutral" : "accent"}>{CAUSE_LABELS[cause]}</Badge>;
}

/** Why something regressed, for a row of a list. A row that unfolds to its evidence needs no link to it. */
export function ReasonLine({ reason, unlinked }: { reason: Reason | null | undefined; unlinked?: boolean }): ReactNode {
  if (!reason) return null;
  return (
    <p className="mt-1 max-w-3xl whitespace-normal font-normal text-xs leading-5 [overflow-wrap:anywhere]">
      <CauseBadge cause={reason.cause} /> {reason.summary}{" "}
      {!unlinked && (
        <Link className="link print:hidden" href={`${compareHref([reason.base, reason.head])}#explanation`}>
          Evidence
        </Link>
      )}
    </p>
  );
}
