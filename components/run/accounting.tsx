import type { ReactNode } from "react";
import { Swatch } from "@/components/charts/legend";
import { Card } from "@/components/ui/page";
import type { Run } from "@/lib/domain/runs/run";
import { formatCount, formatDuration, formatPercent } from "@/lib/util/display";

export const REQUEST_COLORS = {
  ok: "color-mix(in srgb, var(--good) 70%, var(--surface))",
  cancelled: "color-mix(in srgb, var(--muted) 45%, var(--surface))",
  errored: "var(--bad)",
};
const hatched = (color: string): string => `repeating-linear-gradient(135deg, ${color} 0 2px, transparent 2px 5px)`;

const PARTS = [
  { key: "ok", label: "OK", color: REQUEST_COLORS.ok },
  { key: "cancelled", label: "Cancelled", color: REQUEST_COLORS.cancelled },
  { key: "errored", label: "Errored", color: REQUEST_COLORS.errored },
  { key: "unsplit", label: "Errored or cancelled", color: hatched("var(--bad)") },
  { key: "unanswered", label: "Unanswered at the end", color: hatched("var(--muted)") },
  { key: "missing", label: "Missing", color: hatched("var(--warn)") },
] as const;
const MOST_ERRORS = 5;

function ErrorRateSum({ run }: { run: Run }): ReactNode {
  const gate = run.gates.find(({ name }) => name === "error_rate");
  if (!gate || gate.value === null) return null;
  const [ok, errored] = [formatCount(run.requests.ok), formatCount(run.requests.errored)];
  return (
    <p className="text-muted tabular-nums">
      Error rate = errored ÷ (OK + errored) = {errored} ÷ ({ok} + {errored}) ={" "}
      <span className={`font-semibold ${gate.status === "fail" ? "text-bad" : "text-ink"}`}>
        {formatPercent(gate.value)}
      </span>
    </p>
  );
}

export function Accounting({ run }: { run: Run }): ReactNode {
  const { requests, errors } = run;
  if (requests.planned === null && requests.ok === null) return null;
  const parts = PARTS.filter(
    ({ key }) =>
      requests[key] !== undefined && (key !== "missing" || !requests.unanswered || requests.missing !== null),
  ).map((part) => ({
    ...part,
    count: requests[part.key],
  }));
  return (
    <Card
      title="Requests"
      note={run.gates.find(({ name }) => name === "accounting")?.reason}
      anchor="requests"
      actions={
        <span className="text-muted tabular-nums">
          {requests.planned === null ? "No count was planned" : `${formatCount(requests.planned)} planned`}
        </span>
      }
    >
      <div className="flex flex-col gap-3">
        <div className="flex h-3 gap-0.5 overflow-hidden rounded bg-raised" aria-hidden>
          {parts
            .filter(({ count }) => count)
            .map(({ key, color, count }) => (
              <span key={key} className="min-w-1" style={{ flexGrow: count ?? 0, background: color }} />
            ))}
        </div>
        <dl className="flex flex-wrap gap-x-5 gap-y-2 sm:gap-x-8">
          {parts.map(({ key, label, color, count }) => (
            <div key={key}>
              <dt className="flex items-center gap-1.5 text-muted text-xs">
                <Swatch color={color} />
                {label}
              </dt>
              <dd className="font-semibold text-base tabular-nums">{formatCount(count)}</dd>
            </div>
          ))}
        </dl>
        <ErrorRateSum run={run} />
        {errors.length > 0 && (
          <ul aria-label="Errors by kind" className="flex flex-col gap-2 border-t pt-3">
            {errors.slice(0, MOST_ERRORS).map(({ code, type, count, firstAt, example }) => (
              <li key={`${code} ${type}`} className="min-w-0">
                <div className="flex flex-wrap justify-between gap-x-3">
                  <span className="font-medium [overflow-wrap:anywhere]">
                    {code} {type} <span className="text-muted">× {formatCount(count)}</span>
                  </span>
                  {firstAt !== null && (
                    <span className="text-muted text-xs leading-5">first at {formatDuration(firstAt)}</span>
                  )}
                </div>
                <p title={example} className="line-clamp-2 font-mono text-muted text-xs [overflow-wrap:anywhere]">
                  {example}
                </p>
              </li>
            ))}
            {errors.length > MOST_ERRORS && (
              <li className="text-muted text-xs">and {errors.length - MOST_ERRORS} rarer kinds</li>
            )}
          </ul>
        )}
      </div>
    </Card>
  );
}
