import {
  ArrowDownRight,
  ArrowUpRight,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleX,
  Equal,
  TriangleAlert,
} from "lucide-react";
import type { NamedLook } from "@/components/ui/status";
import type { Headline } from "@/lib/domain/experiments/experiments";

export const HEADLINE_LOOKS: Record<Headline, NamedLook> = {
  "treatment-fails": { tone: "bad", icon: CircleX, label: "Treatment fails" },
  regressed: { tone: "bad", icon: ArrowDownRight, label: "Regressed" },
  "may-have-regressed": { tone: "warn", icon: ArrowDownRight, label: "May have regressed" },
  improved: { tone: "good", icon: ArrowUpRight, label: "Improved" },
  "effect-supported": { tone: "accent", icon: CircleCheck, label: "Effect supported" },
  "not-reproduced": { tone: "neutral", icon: CircleDashed, label: "Not reproduced" },
  "no-effect": { tone: "neutral", icon: Equal, label: "No effect" },
  inconclusive: { tone: "warn", icon: CircleHelp, label: "Inconclusive" },
  invalid: { tone: "warn", icon: TriangleAlert, label: "Invalid" },
};
