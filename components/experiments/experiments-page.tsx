"use client";

import type { ReactNode } from "react";
import { ExploreTabs } from "@/components/explore/explore-tabs";
import { STUDY_CURSOR, StudyList } from "@/components/studies/study-list";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { PageHeader, Section } from "@/components/ui/page";
import { PagedTable } from "@/components/ui/paged-table";
import { Empty } from "@/components/ui/states";
import { Answer, Badge, LookBadge, VERDICT_LOOKS } from "@/components/ui/status";
import type { Column } from "@/components/ui/table";
import { useApi } from "@/lib/client/api";
import { useFilters } from "@/lib/client/filters";
import { experimentLink, useExperiments } from "@/lib/client/release";
import type { ExperimentRow } from "@/lib/domain/experiments/experiments";
import { formatDate } from "@/lib/util/display";
import { HEADLINE_LOOKS } from "./looks";

const STATE = ["cursor", STUDY_CURSOR] as const;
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
  { header: "Conclusion", bare: true, cell: ({ headline }) => <LookBadge look={HEADLINE_LOOKS[headline]} /> },
  { header: "Trials", unit: "A control, B treatment", cell: ({ trials }) => <Sequence trials={trials} /> },
  { header: "Last trial", cell: ({ lastAt }) => formatDate(lastAt) },
];

export function ExperimentsPage(): ReactNode {
  const [{ cursor, [STUDY_CURSOR]: studyCursor }] = useFilters(STATE);
  const studies = useApi("/studies", { query: { cursor: studyCursor, limit: 10 } });
  const query = useExperiments(cursor);
  const latest = cursor || query.isPlaceholderData ? undefined : query.data?.items[0];
  const latestStudy = studyCursor ? undefined : studies.data?.items[0];
  return (
    <>
      <ExploreTabs />
      <PageHeader
        title="Experiments and studies"
        answer={
          latest ? (
            <Answer look={HEADLINE_LOOKS[latest.headline]}>{latest.summary}</Answer>
          ) : cursor ? (
            "Earlier experiments"
          ) : (
            query.data?.items.length === 0 &&
            (latestStudy ? `The latest study is ${latestStudy.name}` : "No experiment has been run yet")
          )
        }
        detail={latest && `That is the latest experiment, ${latest.name}.`}
      />
      <PagedTable query={query} label="Experiments" columns={COLUMNS} keyOf={({ name }) => name}>
        <Empty title="Does a change fix a failure?">
          <p className="mb-3">
            Run control, treatment, treatment, control on one node, and post each trial with these fields. Trials never
            count toward a build.
          </p>
          <Code>{"-F experiment=revert-kv-change \\\n-F arm=control"}</Code>
        </Empty>
      </PagedTable>
      <Section title="Studies" note="One-off comparisons of configurations.">
        <StudyList query={studies} />
      </Section>
    </>
  );
}
