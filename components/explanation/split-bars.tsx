import { sumBy } from "es-toolkit";
import type { ReactNode } from "react";
import { Swatch } from "@/components/charts/legend";
import { PHASE_LABELS, type Phase } from "@/lib/domain/explanation/causes";
import type { Split } from "@/lib/domain/explanation/explanation";
import { timeInWords } from "@/lib/domain/explanation/words";

const COLORS: Record<Phase, string> = {
  queueing: "var(--series-1)",
  prefill: "var(--series-4)",
  "first-token": "repeating-linear-gradient(135deg, var(--series-1) 0 3px, var(--series-4) 3px 6px)",
  outside: "var(--series-7)",
  decode: "var(--series-3)",
};
const SIDES = [
  { side: "base", label: "Base" },
  { side: "head", label: "Head" },
] as const;

const addedInWords = (ms: number): string =>
  Math.abs(ms) < 0.005 ? "no change" : `${ms < 0 ? "−" : "+"}${timeInWords(Math.abs(ms))}`;

/** Where a request's time went in each run, on one scale, and what each part gained. */
export function SplitBars({ split: { parts, source } }: { split: Split }): ReactNode {
  const totalOf = (side: "base" | "head"): number => sumBy(parts, (part) => part[side]);
  const longest = Math.max(totalOf("base"), totalOf("head"));
  return (
    <figure aria-label="Where a request's time went" className="flex min-w-0 flex-col gap-3">
      <div className="grid grid-cols-[auto_minmax(0,1fr)_auto] items-center gap-x-3 gap-y-1.5">
        {SIDES.map(({ side, label }) => (
          <div key={side} className="contents">
            <span className="text-muted text-xs">{label}</span>
            <div
              className="flex h-6 gap-px overflow-hidden rounded"
              style={{ width: `${(100 * totalOf(side)) / longest}%` }}
            >
              {parts
                .filter((part) => part[side] > 0)
                .map((part) => (
                  <span
                    key={part.phase}
                    title={`${PHASE_LABELS[part.phase]}: ${timeInWords(part[side])}`}
                    className="min-w-px [print-color-adjust:exact]"
                    style={{ flex: `${part[side] / totalOf(side)} 0 0`, background: COLORS[part.phase] }}
                  />
                ))}
            </div>
            <span className="text-right font-medium tabular-nums">{timeInWords(totalOf(side))}</span>
          </div>
        ))}
      </div>
      <dl className="flex flex-wrap gap-x-6 gap-y-2">
        {parts.map(({ phase, base, head }) => (
          <div key={phase}>
            <dt className="flex items-center gap-1.5 text-muted text-xs">
              <Swatch color={COLORS[phase]} />
              {PHASE_LABELS[phase]}
            </dt>
            <dd className="tabular-nums">
              <span className="block font-semibold text-base">{addedInWords(head - base)}</span>
              <span className="text-muted text-xs">
                {timeInWords(base)} → {timeInWords(head)}
              </span>
            </dd>
          </div>
        ))}
      </dl>
      <figcaption className="text-muted text-xs">The time of an average request. {source}</figcaption>
    </figure>
  );
}
