import clsx from "clsx";
import { sumBy } from "es-toolkit";
import type { ReactNode } from "react";
import { PartialList } from "@/components/ui/folded";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { LookBadge, Notice, TONE_TEXT } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { TestName } from "@/components/ui/test-name";
import { runLink } from "@/lib/client/links";
import { planLink } from "@/lib/client/release";
import type { CoverageRow } from "@/lib/domain/release/comparison";
import { COVERAGE_STATES } from "@/lib/domain/release/constants";
import type { Review } from "@/lib/domain/release/review";
import { formatCount, plural } from "@/lib/util/display";
import { COVERAGE } from "./looks";

type Coverage = NonNullable<Review["coverage"]>;

const plannedIn = ({ counts }: Pick<Coverage, "counts">): number => sumBy(COVERAGE_STATES, (state) => counts[state]);

function Where({ hardware }: { hardware: string | null }): ReactNode {
  return hardware ? <HardwareName name={hardware} /> : <span className="text-muted">Any hardware</span>;
}

const COLUMNS: Column<CoverageRow>[] = [
  {
    header: "State",
    bare: true,
    cell: ({ state, hardware }) => (
      <div className="flex gap-x-3">
        <span className="flex sm:w-28">
          <LookBadge look={COVERAGE[state]} />
        </span>
        <Where hardware={hardware} />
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

function ByHardware({ coverage: { byHardware, counts } }: { coverage: Coverage }): ReactNode {
  type Row = Coverage["byHardware"][number];
  const others = COVERAGE_STATES.filter((state) => state !== "ran" && (counts[state] > 0 || state === "missing"));
  const columns: Column<Row>[] = [
    { header: "Hardware", cell: ({ hardware }) => <Where hardware={hardware} /> },
    { header: "Planned", numeric: true, cell: (row) => formatCount(plannedIn(row)) },
    ...(["ran", ...others] as const).map(
      (state): Column<Row> => ({
        header: COVERAGE[state].label,
        numeric: true,
        cell({ counts: { [state]: count } }) {
          return (
            <span className={count === 0 ? "text-muted" : clsx("font-semibold", TONE_TEXT[COVERAGE[state].tone])}>
              {formatCount(count)}
            </span>
          );
        },
      }),
    ),
  ];
  return (
    <Table label="Coverage by hardware" columns={columns} rows={byHardware} keyOf={({ hardware }) => hardware ?? ""} />
  );
}

export function NoCoverage(): ReactNode {
  return (
    <Card anchor="coverage" title="Coverage: no plan was checked">
      <p className="text-muted">
        Only the base's cases were asked for, so a test that has never run goes unnoticed. Choose a plan, or save CI's
        test list under{" "}
        <Link className="link" href="/release/plans">
          Plans
        </Link>
        .
      </p>
    </Card>
  );
}

/** The counts are of the whole plan. The tests are those that the page's filters leave. */
export function CoverageCard({ coverage, onMore }: { coverage: Coverage; onMore(count: number): void }): ReactNode {
  const { plan, counts, tests, leftPlan } = coverage;
  // Without this, "5 of 6" on a build that passes would read as a gap.
  const inapplicable = counts["not-applicable"];
  const excused = inapplicable > 0 ? `, and ${plural(inapplicable, "does", "do")} not apply` : "";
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
      anchor="coverage"
      title={`Coverage: ${formatCount(counts.ran)} of ${plural(plannedIn(coverage), "planned test")} ran${excused}`}
      note={source}
    >
      <div className="[&:has(+section)]:border-b">
        <ByHardware coverage={coverage} />
        <div className="border-t p-4 empty:hidden">
          <LeftPlan tests={leftPlan} />
        </div>
      </div>
      <PartialList part={tests} rest="that ran" onMore={onMore}>
        {(shown) => (
          <Table
            label="Coverage"
            columns={COLUMNS}
            rows={shown}
            keyOf={({ test, hardware }) => `${test} ${hardware}`}
          />
        )}
      </PartialList>
    </Card>
  );
}
