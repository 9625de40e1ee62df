"use client";

import { CircleCheck, CircleDashed, CircleX, GitCommitHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { Cautions } from "@/components/ui/cautions";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Card, OutsideLink } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { LookBadge, type NamedLook, Notice } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { ApiError, useApi } from "@/lib/client/api";
import { caseLink, runLink } from "@/lib/client/links";
import type { Bisection, Narrowed, Step, StepVerdict } from "@/lib/domain/bisect/bisection";
import { nameOf, shortName } from "@/lib/domain/bisect/commits";
import type { Run } from "@/lib/domain/runs/run";

const LOOKS: Record<StepVerdict, NamedLook> = {
  good: { tone: "good", icon: CircleCheck, label: "Good" },
  bad: { tone: "bad", icon: CircleX, label: "Bad" },
  skip: { tone: "neutral", icon: CircleDashed, label: "Skipped" },
};

const DOTS: Record<StepVerdict, string> = { good: "bg-good", bad: "bg-bad", skip: "bg-muted" };

/** The two levels are the ticks. A value beyond either stays in view. */
function Between({ step: { reading, verdict } }: { step: Step }): ReactNode {
  if (!reading) return null;
  const left = 20 + 60 * Math.min(1.25, Math.max(-0.25, reading.share));
  return (
    <span className="relative block h-5 w-32" aria-hidden>
      <span className="absolute inset-x-[20%] top-1 h-3 border-muted border-x" />
      <span className="absolute inset-x-[20%] top-2.5 border-t" />
      <span
        className={`absolute top-1.5 size-2 -translate-x-1/2 rounded-full ${DOTS[verdict]}`}
        style={{ left: `${left}%` }}
      />
    </span>
  );
}

const COLUMNS: Column<Step>[] = [
  { header: "Result", bare: true, cell: ({ verdict }) => <LookBadge look={LOOKS[verdict]} /> },
  {
    header: "Build",
    bare: true,
    cell: (step) => (
      <Link className="link font-mono text-xs" href={runLink(step.runId)}>
        {nameOf(step)}
        {step.commit && shortName(step.commit) !== nameOf(step) && ` ${shortName(step.commit)}`}
      </Link>
    ),
  },
  {
    header: "Good level to bad",
    bare: true,
    control: <span className="block text-center">Good to bad</span>,
    cell: (step) => <Between step={step} />,
  },
  { header: "Why", wide: true, cell: ({ reason }) => `${reason}.` },
];

export function NarrowedLine({ narrowed: { summary, commitRange } }: { narrowed: Narrowed }): ReactNode {
  return (
    <span className="[overflow-wrap:anywhere]">
      <span className="font-medium">{summary}.</span>{" "}
      {commitRange && <OutsideLink href={commitRange}>See the change</OutsideLink>}
    </span>
  );
}

const forShell = (word: string): string => (/^\w[\w.+/:-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function Steps({ bisection: { name, narrowed, steps, cautions } }: { bisection: Bisection }): ReactNode {
  const [next, judge] = [`stressboard bisect ${forShell(name)}`, `stressboard bisect ${forShell(name)} results`];
  return (
    <>
      {steps.length > 0 && (
        <div className="flex flex-col gap-2 px-4 pt-3">
          <p>{narrowed ? <NarrowedLine narrowed={narrowed} /> : "No run has narrowed it yet."}</p>
          <Cautions notes={cautions} />
        </div>
      )}
      {steps.length > 0 && <Table label="Bisection" columns={COLUMNS} rows={steps} keyOf={({ runId }) => runId} />}
      {narrowed?.commits !== 1 && (
        <details className="px-4 py-2.5 not-first:border-t print:hidden">
          <summary className="w-fit text-muted hover:text-ink">
            {steps.length > 0 ? "Narrow it further" : "Find the commit that caused it"}
          </summary>
          <p className="my-2 text-muted">
            In a checkout of the code, repeat these until no commit is printed. The runs join no history.
          </p>
          <Code copyable>{`git checkout $(${next})\n# Build it, and run the test into results/\n${judge}`}</Code>
        </details>
      )}
    </>
  );
}

/** `regression` is its id or its first bad build. `bare` is for the inside of a regression's own card. */
export function BisectionOf({ regression, bare }: { regression: string; bare?: boolean }): ReactNode {
  const query = useApi("/regressions/{id}/bisection", { path: { id: regression } });
  // A chart may follow a metric that opens no regression.
  if (query.isPending || (query.error instanceof ApiError && query.error.status === 404)) return null;
  return (
    <Loaded query={query}>
      {(bisection) =>
        bare ? (
          <div className="border-t">
            <Steps bisection={bisection} />
          </div>
        ) : (
          <Card flush anchor="bisection" title="Narrowing it down">
            <Steps bisection={bisection} />
          </Card>
        )
      }
    </Loaded>
  );
}

/** On the page of a run that was made to narrow a regression. */
export function BisectionNotice({ run: { id, bisect } }: { run: Run }): ReactNode {
  const { data, error } = useApi("/regressions/{id}/bisection", {
    path: { id: bisect ?? "" },
    enabled: bisect !== null,
  });
  if (bisect === null) return null;
  const step = data?.steps.find(({ runIds }) => runIds.includes(id));
  const link =
    step?.reading && caseLink(step.reading.caseId, { metric: step.reading.metric, run: data?.firstBad.runId });
  const regression = `the regression that began in ${shortName(data?.name ?? bisect)}`;
  return (
    <Notice tone={error ? "warn" : "neutral"} icon={GitCommitHorizontal}>
      {step && (
        <>
          <b className="font-semibold">{LOOKS[step.verdict].label}.</b> {step.reason}.{" "}
        </>
      )}
      This run was made to narrow{" "}
      {link ? (
        <Link className="link" href={`${link}#bisection`}>
          {regression}
        </Link>
      ) : (
        regression
      )}
      , and counts toward no build or history. {error?.message}
    </Notice>
  );
}
