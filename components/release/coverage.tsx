import clsx from "clsx";
import type { ReactNode } from "react";
import { Folded } from "@/components/ui/folded";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { LookBadge, Notice } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { TestName } from "@/components/ui/test-name";
import { runLink } from "@/lib/client/links";
import { planLink } from "@/lib/client/release";
import type { Coverage, CoverageRow } from "@/lib/domain/comparison";
import { COVERAGE_STATES } from "@/lib/domain/comparison-terms";
import { formatCount, plural } from "@/lib/domain/display";
import { COVERAGE } from "./looks";

const MOST_UNFOLDED = 30;

const COLUMNS: Column<CoverageRow>[] = [
  {
    header: "State",
    cell: ({ state, hardware }) => (
      <div className="flex flex-col items-start gap-x-3 gap-y-1 sm:flex-row">
        <span className="flex sm:w-28">
          <LookBadge look={COVERAGE[state]} />
        </span>
        {hardware ? <HardwareName name={hardware} /> : <span className="text-muted">Any hardware</span>}
      </div>
    ),
  },
  {
    header: "Test",
    wide: true,
    cell: ({ test, reason, runId }) => (
      <>
        {runId ? (
          <Link href={runLink(runId)} className="hover:underline">
            <TestName test={test} />
          </Link>
        ) : (
          <TestName test={test} />
        )}
        <div className="text-muted text-xs">{reason}</div>
      </>
    ),
  },
];

export function LeftPlan({ tests }: { tests: string[] }): ReactNode {
  if (tests.length === 0) return null;
  return (
    <Notice tone="warn">
      <p className="font-medium">{plural(tests.length, "test")} left the plan since the revision before</p>
      <ul tabIndex={0} className="max-h-40 overflow-y-auto print:max-h-none">
        {tests.map((test) => (
          <li key={test}>{test}</li>
        ))}
      </ul>
    </Notice>
  );
}

/** The counts are of the whole plan. `rows` are those that the page's filters leave. */
export function CoverageCard({
  coverage,
  rows,
  unfolded,
}: {
  coverage: Coverage;
  rows: CoverageRow[];
  unfolded: boolean;
}): ReactNode {
  const { plan, counts, tests, leftPlan } = coverage;
  const notable = rows.filter(({ state }) => state !== "ran").length;
  const tallies = [
    ["Planned", tests.length] as const,
    ...COVERAGE_STATES.toReversed().map((state) => [COVERAGE[state].label, counts[state]] as const),
  ];
  const source = plan ? (
    <Link className="link" href={planLink(plan.name, plan.revision)}>
      Plan {plan.name}, revision {plan.revision}
    </Link>
  ) : (
    "What the build's own jobs planned"
  );
  return (
    <Card
      flush
      title={`Coverage: ${formatCount(counts.ran)} of ${plural(tests.length, "planned test")} ran`}
      note={source}
    >
      <div className="flex flex-col gap-3 px-4 py-3 not-last:border-b">
        <dl className="grid max-w-2xl grid-cols-3 gap-3 sm:grid-cols-6">
          {tallies.map(([name, count]) => (
            <div key={name}>
              <dt className="text-muted text-xs">{name}</dt>
              <dd
                className={clsx(
                  "font-semibold text-lg tabular-nums",
                  count === 0 ? "text-muted" : /Missing|Skipped/.test(name) && "text-warn",
                )}
              >
                {formatCount(count)}
              </dd>
            </div>
          ))}
        </dl>
        <LeftPlan tests={leftPlan} />
      </div>
      <Folded
        items={rows}
        first={unfolded ? rows.length : Math.min(notable, MOST_UNFOLDED)}
        rest={notable > MOST_UNFOLDED ? "more" : "that ran"}
      >
        {(shown) => (
          <Table
            label="Coverage"
            columns={COLUMNS}
            rows={shown}
            keyOf={({ test, hardware }) => `${test} ${hardware}`}
          />
        )}
      </Folded>
    </Card>
  );
}
