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
import type { NamedLook } from "@/components/ui/status";
import type { ComparisonVerdict } from "@/lib/domain/release/comparison";
import type { CaseStatus, CoverageState } from "@/lib/domain/release/constants";
import type { SignOffRow } from "@/lib/domain/release/sign-off";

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
