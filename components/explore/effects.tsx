import type { ReactNode } from "react";
import { SpanChart, type SpanRow } from "@/components/charts/span-chart";
import { Card } from "@/components/ui/page";
import { Badge, type Tone } from "@/components/ui/status";
import type { Effect, Exploration } from "@/lib/domain/explore/explore";
import { changeInWords, labelOf, nameOf } from "@/lib/domain/explore/words";
import { groupBy } from "@/lib/util/collections";
import { formatChange } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

const LOOKS: Record<Effect["finding"], { tone: Tone; label: string }> = {
  matters: { tone: "accent", label: "Matters" },
  depends: { tone: "warn", label: "Depends on the rest" },
  "no-clear-effect": { tone: "neutral", label: "No clear effect" },
  "cannot-tell": { tone: "neutral", label: "Cannot tell" },
};

function rowOf({ key, finding, reason, contrast }: Effect): SpanRow[] {
  if (!contrast) return [];
  const { tone, label } = LOOKS[finding];
  const name = (
    <div className="[overflow-wrap:anywhere]">
      <span className="font-medium">{labelOf(key)}</span>{" "}
      <span className="inline-block">
        {String(contrast.from ?? "unset")} → {String(contrast.to ?? "unset")}
      </span>
      <div className="text-muted text-xs">
        {label}. {reason}.
      </div>
    </div>
  );
  return [
    {
      key,
      label: name,
      tone,
      value: contrast.change,
      band: [contrast.least, contrast.most],
      text: changeInWords(contrast.change),
    },
  ];
}

export function Effects({ found: { effects, view } }: { found: Exploration }): ReactNode {
  const rows = effects.flatMap(rowOf);
  const isSmall = rows.every(({ value }) => Math.abs(value) < 0.1);
  const unknown = groupBy(
    effects.filter(({ contrast }) => !contrast),
    ({ reason }) => reason,
  );
  return (
    <Card
      title="Which settings mattered"
      note={`From pairs of configurations that differ in one setting alone.${rows.length > 0 ? " A dot is their median, and a band their range." : ""}`}
    >
      <div className="flex flex-col gap-3">
        {rows.length > 0 && (
          <SpanChart
            label="Which settings mattered"
            rows={rows}
            origin={0}
            tight={!isSmall}
            format={(tick) => formatChange(tick).replace(/\.0%$/, "%")}
            title={`Change in ${nameOf(view.y)}`}
          />
        )}
        {[...unknown].map(([reason, own]) => (
          <p key={reason} className="[overflow-wrap:anywhere]">
            <Badge tone="neutral">Cannot tell</Badge>{" "}
            {listInWords(
              own.map(({ key }) => labelOf(key)),
              40,
            )}
            . <span className="text-muted">{reason}. To find out, run the best again with only that changed.</span>
          </p>
        ))}
      </div>
    </Card>
  );
}
