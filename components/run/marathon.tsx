import type { ReactNode } from "react";
import { Card, Facts } from "@/components/ui/page";
import type { Run } from "@/lib/domain/runs/run";
import { formatCount, formatDuration } from "@/lib/util/display";

export function Marathon({ run: { marathon, testSeconds, logs } }: { run: Run }): ReactNode {
  if (!marathon) return null;
  const proxy = logs.find(({ role, answered, refused }) => role === "proxy" && answered + refused > 0);
  const probes = [
    marathon.probeIntervalSeconds && `one every ${formatDuration(marathon.probeIntervalSeconds)}`,
    proxy && `${formatCount(proxy.answered)} answered and ${formatCount(proxy.refused)} failed in the proxy's log`,
  ];
  return (
    <Card title="Marathon">
      <Facts
        facts={[
          ["Mode", marathon.mode],
          ["Cluster", marathon.attached ? "Attached to a running one" : null],
          ["Planned duration", marathon.plannedSeconds && formatDuration(marathon.plannedSeconds)],
          ["Test duration", testSeconds && formatDuration(testSeconds)],
          ["Probes", probes.filter(Boolean).join("; ") || "Not in its output"],
          ["First failure", marathon.firstFailure ?? "None in its output"],
        ]}
      />
    </Card>
  );
}
