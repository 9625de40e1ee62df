import {
  ArrowDownRight,
  ArrowUpRight,
  Check,
  CircleCheck,
  CircleDashed,
  CircleSlash,
  CircleX,
  EqualNot,
  Minus,
  ShieldCheck,
  SkipForward,
  Sparkles,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Look, TONE_TEXT } from "@/components/ui/status";
import type { CaseStatus, ComparisonVerdict, CoverageState } from "@/lib/domain/comparison";
import type { SignOffRow } from "@/lib/domain/sign-off";

export type NamedLook = Required<Look> & { label: string };

export const VERDICTS: Record<ComparisonVerdict, NamedLook> = {
  pass: { tone: "good", icon: CircleCheck, label: "Pass" },
  fail: { tone: "bad", icon: CircleX, label: "Fail" },
  incomplete: { tone: "warn", icon: TriangleAlert, label: "Incomplete" },
};

export const STATUSES: Record<CaseStatus, NamedLook> = {
  failed: { tone: "bad", icon: CircleX, label: "Failed" },
  regressed: { tone: "bad", icon: ArrowDownRight, label: "Regressed" },
  invalid: { tone: "warn", icon: TriangleAlert, label: "Invalid" },
  missing: { tone: "warn", icon: CircleDashed, label: "Missing" },
  incomparable: { tone: "warn", icon: EqualNot, label: "Incomparable" },
  new: { tone: "accent", icon: Sparkles, label: "New" },
  improved: { tone: "good", icon: ArrowUpRight, label: "Improved" },
  steady: { tone: "neutral", icon: Minus, label: "Steady" },
};

export const WAIVED: NamedLook = { tone: "accent", icon: ShieldCheck, label: "Waived" };

export const COVERAGE: Record<CoverageState, NamedLook> = {
  missing: STATUSES.missing,
  skipped: { tone: "warn", icon: SkipForward, label: "Skipped" },
  waived: WAIVED,
  "not-applicable": { tone: "neutral", icon: CircleSlash, label: "Not applicable" },
  ran: { tone: "good", icon: Check, label: "Ran" },
};

export const DECISIONS: Record<SignOffRow["decision"], NamedLook> = {
  approved: { tone: "good", icon: CircleCheck, label: "Approved" },
  rejected: { tone: "bad", icon: CircleX, label: "Rejected" },
};

export function LookBadge({ look: { label, ...look } }: { look: NamedLook }): ReactNode {
  return <Badge {...look}>{label}</Badge>;
}

/** A page's answer: one word in its colour, then the sentence. */
export function Answer({
  look: { tone, icon: Icon, label },
  children,
}: {
  look: NamedLook;
  children: ReactNode;
}): ReactNode {
  return (
    <>
      <span className={`whitespace-nowrap ${TONE_TEXT[tone]}`}>
        <Icon size={20} strokeWidth={2.3} className="mr-1.5 inline align-[-3px]" aria-hidden />
        {label}.
      </span>{" "}
      {children}
    </>
  );
}
