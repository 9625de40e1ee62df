import { uniq } from "es-toolkit";
import type { ReactNode } from "react";
import { Folded } from "@/components/ui/folded";
import { Card } from "@/components/ui/page";
import { Badge } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import type { Arm } from "@/lib/domain/experiments/experiments";
import { capitalised } from "@/lib/util/text";

const nameOf = (key: string): string => (key.includes(".") ? key.slice(key.indexOf(".") + 1) : capitalised(key));

export function Provenance({ arms }: { arms: Arm[] }): ReactNode {
  const valuesOf = (key: string): string[][] => arms.map(({ provenance }) => provenance[key] ?? []);
  const differs = (key: string): boolean => uniq(valuesOf(key).flat()).length > 1;
  const isFolded = (key: string): boolean => key.startsWith("profile.") && !differs(key);
  const keys = uniq(arms.flatMap(({ provenance }) => Object.keys(provenance))).sort(
    (a, b) => Number(differs(b)) - Number(differs(a)) || Number(isFolded(a)) - Number(isFolded(b)),
  );
  if (keys.length === 0) return null;
  const columns: Column<string>[] = [
    {
      header: "What",
      cell: (key) => (
        <div className="max-sm:min-w-20 max-sm:whitespace-normal max-sm:[overflow-wrap:anywhere]">
          {nameOf(key)} {differs(key) && <Badge tone="accent">Differs</Badge>}
        </div>
      ),
    },
    ...arms.map(({ arm, provenance }) => ({
      header: capitalised(arm),
      cell: (key: string) => (
        <div className="min-w-20 whitespace-normal sm:min-w-40 font-mono text-xs leading-5 [overflow-wrap:anywhere]">
          {provenance[key]?.map((value) => <div key={value}>{value}</div>) ?? (
            <span className="font-sans text-muted">Not recorded</span>
          )}
        </div>
      ),
    })),
  ];
  return (
    <Card flush title="Provenance" note="What each arm ran, with what differs first">
      <Folded items={keys} first={keys.filter((key) => !isFolded(key)).length} rest="shared settings">
        {(rows) => <Table label="Provenance" columns={columns} rows={rows} keyOf={String} />}
      </Folded>
    </Card>
  );
}
