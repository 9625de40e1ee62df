import type { ReactNode } from "react";
import { Card } from "@/components/ui/page";
import { TONE_TEXT, VERDICT_LOOKS } from "@/components/ui/status";
import { GATE_LABELS } from "@/lib/domain/gates/gate-names";
import type { Gate } from "@/lib/domain/runs/run";

const LOOKS = {
  pass: VERDICT_LOOKS.pass,
  fail: VERDICT_LOOKS.fail,
  unknown: { ...VERDICT_LOOKS.invalid, label: "Unknown" },
};

function GateList({ gates }: { gates: Gate[] }): ReactNode {
  return (
    <ul aria-label="Gates" className="flex flex-col gap-1.5">
      {gates.map(({ name, status, reason }) => {
        const { icon: Icon, tone, label } = LOOKS[status];
        return (
          <li key={name} className="grid gap-x-2 sm:grid-cols-[7.5rem_minmax(0,1fr)]">
            <span className="flex h-5 items-center gap-1.5 font-medium">
              <Icon size={14} role="img" aria-label={label} className={`shrink-0 ${TONE_TEXT[tone]}`} />
              {GATE_LABELS[name]}
            </span>
            <span className={`[overflow-wrap:anywhere] max-sm:pl-5 ${status === "pass" ? "text-muted" : ""}`}>
              {reason}
            </span>
          </li>
        );
      })}
    </ul>
  );
}

export function Gates({ gates }: { gates: Gate[] }): ReactNode {
  return (
    gates.length > 0 && (
      <Card title="Gates">
        <GateList gates={gates} />
      </Card>
    )
  );
}
