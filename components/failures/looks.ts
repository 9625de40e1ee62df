import { Bug, History, Sparkles } from "lucide-react";
import type { NamedLook } from "@/components/ui/status";
import type { FailureStatus } from "@/lib/domain/failures/failures";

export const FAILURE_LOOKS: Record<FailureStatus, NamedLook> = {
  new: { tone: "accent", icon: Sparkles, label: "New" },
  recurring: { tone: "warn", icon: History, label: "Recurring" },
  known: { tone: "neutral", icon: Bug, label: "Known" },
};
