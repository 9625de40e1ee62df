"use client";

import { Pencil, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Action } from "@/components/ui/dialog";
import { FilterBar, InputFilter, Select } from "@/components/ui/filters";
import { Folded } from "@/components/ui/folded";
import { Field } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { Empty, Loaded } from "@/components/ui/states";
import { Badge, Notice } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { TestName } from "@/components/ui/test-name";
import { send } from "@/lib/client/api";
import { useFilters } from "@/lib/client/filters";
import { planLink, usePlan, usePlans } from "@/lib/client/release";
import { comparisonPath } from "@/lib/domain/release/comparison-terms";
import { describeCondition, entryLabels } from "@/lib/domain/release/plan-terms";
import type { ListEntry, Plan, PlanRow } from "@/lib/domain/release/plans";
import { DASH, formatDate, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { LeftPlan } from "./coverage";
import { ListField } from "./list-field";
import { Revisions } from "./revisions";

const TITLE = "Plans";
const STATE = ["name", "revision", "q"] as const;

const whereOf = ({ hardware }: PlanRow): string =>
  hardware.length > 0 ? ` on ${hardware.length > 1 ? "each of " : ""}${listInWords(hardware)}` : "";

function SavePlan({ of, onDone }: { of?: Plan; onDone?(saved: Plan): void }): ReactNode {
  return (
    <Action
      wide
      label={of ? "Revise" : "New plan"}
      title={of ? `Revise plan ${of.name}` : "New plan"}
      icon={of ? Pencil : Plus}
      look={of ? "plain" : "primary"}
      needs="review"
      submit="Save"
      onSubmit={({ name = of?.name ?? "", hardware, list = "" }) =>
        send("PUT", "/plans/{name}", { path: { name }, query: { hardware, onlyNew: !of }, body: list })
      }
      onDone={onDone}
    >
      {!of && <Field label="Name" name="name" required placeholder="nightly-stress" />}
      <Field
        label="Hardware"
        name="hardware"
        defaultValue={of?.hardware.join(", ")}
        placeholder="GB300, B200"
        hint="Each test is asked for on each of these. Left blank, any hardware will do."
      />
      <ListField label="Test list" hint="A .txt or .yml list, as CI keeps it." defaultValue={of?.source} />
    </Action>
  );
}

function columnsOf({ added }: Plan): Column<ListEntry>[] {
  const fresh = new Set(added);
  return [
    {
      header: "Test",
      wide: true,
      cell: (entry) => (
        <>
          <TestName test={entry.test} />{" "}
          {entryLabels(entry).some((label) => fresh.has(label)) && <Badge tone="accent">Added</Badge>}{" "}
          {entry.marker && entry.marker !== "TIMEOUT" && <Badge tone="warn">{entry.marker}</Badge>}
          <div className="text-muted text-xs">{entry.reason}</div>
        </>
      ),
    },
    {
      header: "Only where",
      cell: ({ platform, condition }) => {
        const parts = [...(platform ? [platform] : []), ...(condition ? describeCondition(condition) : [])];
        return parts.length > 0
          ? parts.map((part) => (
              <div key={part} className="max-w-72 truncate">
                {part}
              </div>
            ))
          : DASH;
      },
    },
    {
      header: "Timeout",
      numeric: true,
      cell: ({ timeoutMinutes }) => (timeoutMinutes ? `${timeoutMinutes} min` : DASH),
    },
  ];
}

function Contents({ plan, words }: { plan: Plan; words: string | null }): ReactNode {
  const entries = plan.entries.filter((entry) =>
    entryLabels(entry)
      .join()
      .toLowerCase()
      .includes(words?.toLowerCase() ?? ""),
  );
  return (
    <>
      <LeftPlan tests={plan.left} />
      {plan.warnings.map((warning) => (
        <Notice key={warning} tone="neutral">
          {warning}
        </Notice>
      ))}
      <Card
        flush
        title="Tests"
        note={`${plural(entries.length, "line")}. A test has one for each place where it must run`}
      >
        {entries.length === 0 && <Empty title="No test matches" />}
        <Folded items={entries} first={50}>
          {(rows) => (
            <Table label="Tests" columns={columnsOf(plan)} rows={rows} keyOf={(_row, index) => String(index)} />
          )}
        </Folded>
      </Card>
      <Revisions
        revisions={plan.revisions}
        shown={plan.revision}
        linkTo={(revision) => planLink(plan.name, revision)}
        describe={(row) => `${plural(row.tests, "test")}${whereOf(row)}`}
      />
    </>
  );
}

function Shown({ all, latest }: { all: PlanRow[]; latest: PlanRow }): ReactNode {
  const [state, set] = useFilters(STATE);
  const name = state.name ?? latest.name;
  const query = usePlan(name, state.revision);
  const { data } = query;
  const show = (chosen: string | null): void => set({ name: chosen, revision: null });
  return (
    <>
      <PageHeader
        title={TITLE}
        answer={data && `Plan ${name} asks for ${plural(data.tests, "test")}${whereOf(data)}`}
        detail={data && `Revision ${data.revision}, saved by ${data.author} on ${formatDate(data.createdAt)}.`}
        actions={
          <>
            {data && <SavePlan of={data} onDone={() => show(name)} />}
            <SavePlan onDone={(saved) => show(saved.name)} />
          </>
        }
      />
      <FilterBar>
        <Select required label="Plan" value={name} options={all.map((each) => each.name)} onChange={show} />
        <InputFilter label="Find a test" placeholder="Find a test" value={state.q} onChange={(q) => set({ q })} />
        <Link className={buttonClass()} href={comparisonPath({ plan: name })}>
          Check the latest build against it
        </Link>
      </FilterBar>
      <Loaded query={query}>{(plan) => <Contents plan={plan} words={state.q} />}</Loaded>
    </>
  );
}

export function PlansPage(): ReactNode {
  return (
    <Loaded query={usePlans()}>
      {({ items }) =>
        items[0] ? (
          <Shown all={items} latest={items[0]} />
        ) : (
          <>
            <PageHeader title={TITLE} answer="There is no plan yet" actions={<SavePlan />} />
            <Card>
              <Empty title="Say what a build must have run">
                Save the test list that CI keeps. A test in it that never ran then makes the review incomplete.
              </Empty>
            </Card>
          </>
        )
      }
    </Loaded>
  );
}
