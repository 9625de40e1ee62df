"use client";

import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { Empty, Loaded } from "@/components/ui/states";
import { Badge, LookBadge, VERDICT_LOOKS } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { useFilters } from "@/lib/client/filters";
import { experimentLink, useExperiments } from "@/lib/client/release";
import { formatDate } from "@/lib/domain/display";
import type { ExperimentRow } from "@/lib/domain/experiments";
import { CONCLUSION_LOOKS } from "./looks";

const STATE = ["cursor"] as const;
const MOST_TRIALS = 8;
const LETTERS = { control: "A", treatment: "B" };

function Sequence({ trials }: Pick<ExperimentRow, "trials">): ReactNode {
  const counted = trials.filter(({ excluded }) => !excluded);
  return (
    <span className="flex gap-1">
      {counted.slice(0, MOST_TRIALS).map(({ id, number, arm, verdict }) => {
        const { label, ...look } = VERDICT_LOOKS[verdict];
        return (
          <Badge key={id} {...look} title={`Trial ${number}, ${arm ?? "no arm"}: ${label}`}>
            {arm ? LETTERS[arm] : "?"}
            <span className="sr-only"> {label}</span>
          </Badge>
        );
      })}
      {counted.length > MOST_TRIALS && <span className="text-muted">+{counted.length - MOST_TRIALS}</span>}
    </span>
  );
}

const COLUMNS: Column<ExperimentRow>[] = [
  {
    header: "Experiment",
    wide: true,
    cell: ({ name, subject, summary }) => (
      <div className="grid gap-x-5 xl:grid-cols-2">
        <div>
          <Link href={experimentLink(name)} className="link font-medium">
            {name}
          </Link>
          <div className="text-muted text-xs">{subject}</div>
        </div>
        {summary}
      </div>
    ),
  },
  { header: "Conclusion", cell: ({ conclusion }) => <LookBadge look={CONCLUSION_LOOKS[conclusion]} /> },
  { header: "Trials", unit: "A control, B treatment", cell: ({ trials }) => <Sequence trials={trials} /> },
  { header: "Last trial", numeric: true, cell: ({ lastAt }) => formatDate(lastAt) },
];

export function ExperimentsPage(): ReactNode {
  const [{ cursor }, set] = useFilters(STATE);
  const [query, first] = [useExperiments(cursor), useExperiments(null).data?.items];
  const latest = first?.[0];
  return (
    <>
      <PageHeader
        title="Experiments"
        answer={
          latest
            ? `The latest, ${latest.name}: ${CONCLUSION_LOOKS[latest.conclusion].label.toLowerCase()}.`
            : first && "No experiment has been run yet."
        }
        detail={latest?.summary}
      />
      <Loaded query={query}>
        {({ items, nextCursor }) => (
          <>
            <Card flush>
              {items.length > 0 ? (
                <Table label="Experiments" columns={COLUMNS} rows={items} keyOf={({ name }) => name} />
              ) : (
                <Empty title="Does a change fix a failure?">
                  <p className="mb-3">
                    Run control, treatment, treatment, control on one node, and post each trial with these fields.
                    Trials never count toward a build.
                  </p>
                  <Code>{"-F experiment=kv-transfer-fix \\\n-F arm=control"}</Code>
                </Empty>
              )}
            </Card>
            <Pager cursor={cursor} nextCursor={nextCursor} onChange={(to) => set({ cursor: to })} />
          </>
        )}
      </Loaded>
    </>
  );
}
