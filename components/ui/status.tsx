import clsx from "clsx";
import {
  ArrowDownRight,
  CircleCheck,
  CircleDashed,
  CircleX,
  type LucideIcon,
  Scissors,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { countsFor } from "@/lib/domain/runs/counting";
import type { Run, Verdict } from "@/lib/domain/runs/run";
import { VERDICT_LABELS } from "@/lib/domain/runs/verdict-labels";

export type Tone = "good" | "bad" | "warn" | "neutral" | "accent";

export const TONE_TEXT: Record<Tone, string> = {
  good: "text-good",
  bad: "text-bad",
  warn: "text-warn",
  neutral: "text-muted",
  accent: "text-accent",
};
export const TONE_FILL: Record<Tone, string> = {
  good: "bg-good/10",
  bad: "bg-bad/10",
  warn: "bg-warn/10",
  neutral: "bg-raised",
  accent: "bg-accent/10",
};

export interface Look {
  tone: Tone;
  icon?: LucideIcon;
}

export type NamedLook = Required<Look> & { label: string };

export function Badge({
  tone,
  icon: Icon,
  title,
  children,
}: Look & { title?: string; children: ReactNode }): ReactNode {
  return (
    <span
      title={title}
      className={clsx(
        "inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded px-1.5 align-middle font-medium text-xs tracking-normal",
        TONE_TEXT[tone],
        TONE_FILL[tone],
      )}
    >
      {Icon && <Icon size={12} strokeWidth={2.4} aria-hidden />}
      {children}
    </span>
  );
}

export function LookBadge({ look: { label, ...look } }: { look: NamedLook }): ReactNode {
  return <Badge {...look}>{label}</Badge>;
}

/** A page's answer: one word in its colour, then the sentence. */
export function Answer({
  look: { tone, icon: Icon, label },
  children,
}: {
  look: NamedLook;
  children: string;
}): ReactNode {
  return (
    <>
      <span className={`whitespace-nowrap ${TONE_TEXT[tone]}`}>
        <Icon size={20} strokeWidth={2.3} className="mr-1.5 inline align-[-3px]" aria-hidden />
        {label}.
      </span>{" "}
      {children.replace(/\.$/, "")}
    </>
  );
}

export const VERDICT_LOOKS: Record<Verdict, NamedLook> = {
  pass: { tone: "good", icon: CircleCheck, label: VERDICT_LABELS.pass },
  fail: { tone: "bad", icon: CircleX, label: VERDICT_LABELS.fail },
  invalid: { tone: "warn", icon: TriangleAlert, label: VERDICT_LABELS.invalid },
  unjudged: { tone: "neutral", icon: CircleDashed, label: VERDICT_LABELS.unjudged },
};

export function VerdictBadge({ verdict }: { verdict: Verdict }): ReactNode {
  return <LookBadge look={VERDICT_LOOKS[verdict]} />;
}

/** What stands beside a verdict. */
export function RunBadges({
  run,
}: {
  run: Pick<Run, "verdict" | "cutDown" | "excluded" | "experiment" | "study" | "bisect"> & { regressed: boolean };
}): ReactNode {
  return (
    <>
      {run.regressed && (
        <Badge
          tone={countsFor("numbers", run) ? "bad" : "neutral"}
          icon={ArrowDownRight}
          title={countsFor("numbers", run) ? undefined : "A failed or invalid run opens no regression."}
        >
          Regressed
        </Badge>
      )}
      {run.cutDown && (
        <Badge tone="warn" icon={Scissors} title={run.cutDown}>
          Shortened
        </Badge>
      )}
      {run.excluded && (
        <Badge tone="neutral" title={run.excluded}>
          Excluded
        </Badge>
      )}
      {run.experiment && (
        <Badge tone="accent" title={run.experiment}>
          Trial
        </Badge>
      )}
      {run.study && (
        <Badge tone="accent" title={run.study}>
          Study
        </Badge>
      )}
      {run.bisect && (
        <Badge tone="accent" title={run.bisect}>
          Bisection
        </Badge>
      )}
    </>
  );
}

export function Notice({ tone, icon: Icon = TriangleAlert, children }: Look & { children: ReactNode }): ReactNode {
  return (
    <div className={clsx("flex gap-2 rounded-md px-3 py-2", TONE_FILL[tone])}>
      <Icon size={14} className={clsx("mt-[3px] shrink-0", TONE_TEXT[tone])} aria-hidden />
      <div className="min-w-0 [overflow-wrap:anywhere]">{children}</div>
    </div>
  );
}
