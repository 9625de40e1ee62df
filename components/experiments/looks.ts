import { CircleCheck, CircleDashed, CircleHelp, Equal, TriangleAlert } from "lucide-react";
import type { NamedLook } from "@/components/ui/status";
import type { Conclusion } from "@/lib/domain/experiments/experiments";

export const CONCLUSION_LOOKS: Record<Conclusion, NamedLook> = {
  "effect-supported": { tone: "accent", icon: CircleCheck, label: "Effect supported" },
  "not-reproduced": { tone: "neutral", icon: CircleDashed, label: "Not reproduced" },
  "no-effect": { tone: "neutral", icon: Equal, label: "No effect" },
  inconclusive: { tone: "warn", icon: CircleHelp, label: "Inconclusive" },
  invalid: { tone: "warn", icon: TriangleAlert, label: "Invalid" },
};
