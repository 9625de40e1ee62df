"use client";

import { Plus, X } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { Button } from "@/components/ui/button";
import { LIMIT_SIDES } from "@/lib/domain/gates/metric-limits";
import { metricInfo } from "@/lib/domain/runs/metrics";

function LimitRow({ listId, onRemove }: { listId: string; onRemove(): void }): ReactNode {
  const [side, setSide] = useState("max");
  const [metric, setMetric] = useState("");
  return (
    <div className="grid grid-cols-[auto_minmax(0,1fr)_6rem_auto] items-center gap-2">
      <select aria-label="Side" className="control" value={side} onChange={({ target }) => setSide(target.value)}>
        {LIMIT_SIDES.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
      <input
        aria-label="Metric"
        className="control"
        required
        list={listId}
        placeholder="Metric"
        value={metric}
        onChange={({ target }) => setMetric(target.value.trim())}
      />
      <input
        aria-label="Limit"
        className="control"
        required
        type="number"
        step="any"
        name={`${side}.${metric}`}
        placeholder={metricInfo(metric).unit}
      />
      <Button look="quiet" icon={X} aria-label="Remove this limit" onClick={onRemove} />
    </div>
  );
}

/** Gives its form a `max.METRIC` or `min.METRIC` for each row. `metrics` are offered as the reader types. */
export function LimitFields({ metrics }: { metrics: string[] }): ReactNode {
  const listId = useId();
  const [rows, setRows] = useState<number[]>([]);
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1 font-medium text-xs">Limits on metrics</legend>
      {rows.map((row) => (
        <LimitRow key={row} listId={listId} onRemove={() => setRows(rows.filter((each) => each !== row))} />
      ))}
      <Button icon={Plus} className="self-start" onClick={() => setRows([...rows, (rows.at(-1) ?? 0) + 1])}>
        Add a limit
      </Button>
      <datalist id={listId}>
        {metrics.map((metric) => (
          <option key={metric} value={metric} />
        ))}
      </datalist>
    </fieldset>
  );
}
