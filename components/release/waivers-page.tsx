"use client";

import { CircleCheck, FileUp, Info, Plus, TimerOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Action } from "@/components/ui/dialog";
import { FilterBar, Segmented } from "@/components/ui/filters";
import { Field } from "@/components/ui/form";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card, OutsideLink, PageHeader } from "@/components/ui/page";
import { PagedTable } from "@/components/ui/paged-table";
import { Empty, Loaded } from "@/components/ui/states";
import { Badge, LookBadge, type NamedLook, Notice } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { TestName } from "@/components/ui/test-name";
import { send } from "@/lib/client/api";
import { useFilters } from "@/lib/client/filters";
import { caseLink, runLink } from "@/lib/client/links";
import { useExemptions, useWaivers } from "@/lib/client/release";
import { useBoard } from "@/lib/client/session";
import { PROBLEM_NAMES } from "@/lib/domain/release/comparison-terms";
import type { WaiverState } from "@/lib/domain/release/constants";
import { PROBLEMS, WAIVER_STATES } from "@/lib/domain/release/constants";
import type { ExemptionRow, Scope, WaiverImport, WaiverList, WaiverRow } from "@/lib/domain/release/waivers";
import { formatDate, plural } from "@/lib/util/display";
import { capitalised } from "@/lib/util/text";
import { ListField } from "./list-field";
import { STATUSES, WAIVED } from "./looks";
import { OwnerAndExpiry, WaiverFields } from "./waiver-fields";

const STATE = ["state", "cursor"] as const;

const LOOKS: Record<WaiverState, NamedLook> = {
  passing: { tone: "good", icon: CircleCheck, label: "Passes again" },
  expired: { tone: "warn", icon: TimerOff, label: "Expired" },
  active: { ...WAIVED, label: "Active" },
};

type Scoped = Scope & { id: string; label: string; reason: string };

const SUBJECT: Column<Scoped & { bug?: string | null }> = {
  header: "Case or test",
  wide: true,
  cell: ({ caseId, label, reason, bug }) => (
    <>
      {caseId ? (
        <Link href={caseLink(caseId)} className="font-medium hover:text-accent hover:underline">
          {label}
        </Link>
      ) : (
        <TestName test={label} />
      )}
      <div className="text-muted text-xs">
        {reason} {bug && <OutsideLink href={bug} />}
      </div>
    </>
  ),
};

const WHERE: Column<Scoped> = {
  header: "Hardware",
  bare: true,
  cell: ({ caseId, platform, hardware }) =>
    hardware && (platform ?? hardware) === hardware ? (
      <HardwareName name={hardware} />
    ) : (
      (platform ?? <span className="text-muted">{caseId ? "The case's own" : "Every hardware"}</span>)
    ),
};

function withdrawal(route: "/waivers/{id}" | "/exemptions/{id}", consequence: string): Column<Scoped> {
  return {
    header: "Withdraw",
    hideHeader: true,
    cell: ({ id, label }) => (
      <div className="-my-1">
        <Action
          label="Withdraw"
          look="quiet"
          needs="review"
          submit="Withdraw"
          onSubmit={() => send("DELETE", route, { path: { id } })}
        >
          <p className="font-medium [overflow-wrap:anywhere]">{label}</p>
          <p className="text-muted">{consequence}</p>
        </Action>
      </div>
    ),
  };
}

const WAIVER_COLUMNS: Column<WaiverRow>[] = [
  {
    header: "State",
    bare: true,
    cell: ({ state, passingRunId }) =>
      passingRunId ? (
        <Link href={runLink(passingRunId)}>
          <LookBadge look={LOOKS[state]} />
        </Link>
      ) : (
        <LookBadge look={LOOKS[state]} />
      ),
  },
  SUBJECT,
  { header: "Covers", cell: ({ covers }) => covers.map((kind) => STATUSES[kind].label).join(", ") },
  WHERE,
  { header: "Owner", cell: ({ owner }) => owner },
  { header: "Expires", cell: ({ expiresAt }) => formatDate(expiresAt) },
  withdrawal("/waivers/{id}", "If it still has its problem, it blocks builds again. Past sign-offs do not change."),
];

const EXEMPTION_COLUMNS: Column<ExemptionRow>[] = [
  {
    header: "Kind",
    bare: true,
    cell: ({ kind }) => <Badge tone="neutral">{kind === "retired" ? "Retired" : "Not applicable"}</Badge>,
  },
  SUBJECT,
  WHERE,
  { header: "By", cell: ({ createdBy }) => createdBy },
  { header: "Since", cell: ({ createdAt }) => formatDate(createdAt) },
  withdrawal("/exemptions/{id}", "Builds are asked for it again. Past sign-offs do not change."),
];

function answerOf({ active, passing, expired }: WaiverList["counts"]): string {
  const inForce =
    active + passing > 0 ? `${plural(active + passing, "waiver is", "waivers are")} in force` : "No waiver is in force";
  const needless = passing > 0 ? `, ${plural(passing, "for a test that passes", "for tests that pass")} again` : "";
  return `${inForce}${needless}${expired > 0 ? `; ${plural(expired, "has", "have")} expired` : ""}`;
}

const COVERS = [
  { value: "", label: "What is wrong with it now" },
  ...PROBLEMS.map((value) => ({ value, label: capitalised(PROBLEM_NAMES[value]) })),
];

const EARLIER_IMPORTS = [
  { value: "false", label: "Keep them" },
  { value: "true", label: "Withdraw those that this list lacks" },
];

function Actions({ onImported }: { onImported(result: WaiverImport): void }): ReactNode {
  const hardware = useBoard().data?.hardware;
  return (
    <>
      <Action
        wide
        label="Import waives.txt"
        icon={FileUp}
        needs="review"
        submit="Import"
        onSubmit={({ list = "", ...given }) => send("POST", "/waiver-imports", { query: given, body: list })}
        onDone={onImported}
      >
        <ListField
          label="Waive list"
          hint="A platform such as full:DGX_B200/ covers only runs posted under that name. A list waives no regression."
        />
        <Field label="Waivers from earlier imports" name="replace" options={EARLIER_IMPORTS} />
        <OwnerAndExpiry hint="A line whose waiver has expired is renewed until this day." />
      </Action>
      <Action
        label="New waiver"
        icon={Plus}
        look="primary"
        needs="review"
        submit="Waive"
        onSubmit={({ test, hardware, covers, bug, reason, owner, expiresAt }) =>
          send("POST", "/waivers", {
            body: {
              test,
              hardware,
              covers: covers ? PROBLEMS.filter((kind) => kind === covers) : undefined,
              bug,
              reason,
              owner,
              expiresAt,
            },
          })
        }
      >
        <Field
          label="Test"
          name="test"
          required
          hint="A test id, or a function, file or folder. To waive one case, use its row under Review."
        />
        <Field label="Hardware" name="hardware" suggestions={hardware} placeholder="Every hardware" />
        <Field label="Covers" name="covers" options={COVERS} />
        <WaiverFields />
      </Action>
    </>
  );
}

export function WaiversPage(): ReactNode {
  const [{ state, cursor }, set] = useFilters(STATE);
  const [imported, setImported] = useState<WaiverImport | null>(null);
  const [waivers, exemptions] = [useWaivers({ state, cursor }), useExemptions()];
  const counts = waivers.data?.counts;
  const offered = WAIVER_STATES.filter((each) => counts?.[each] || each === state).map((value) => ({
    value,
    label: `${LOOKS[value].label} (${counts?.[value] ?? 0})`,
  }));
  return (
    <>
      <PageHeader title="Waivers" answer={counts && answerOf(counts)} actions={<Actions onImported={setImported} />} />
      {imported && (
        <Notice tone="accent" icon={Info}>
          Imported {plural(imported.imported, "waiver")}.
          {imported.withdrawn > 0 && ` Withdrew ${plural(imported.withdrawn, "waiver")}.`}
          {imported.alreadyWaived > 0 && ` ${plural(imported.alreadyWaived, "line was", "lines were")} waived already.`}{" "}
          {imported.warnings.join(" ")}
        </Notice>
      )}
      {(offered.length > 1 || state) && (
        <FilterBar>
          <Segmented
            label="State"
            value={state ?? ""}
            options={[{ value: "", label: "All" }, ...offered]}
            onChange={(to) => set({ state: to || null, cursor: null })}
          />
        </FilterBar>
      )}
      <PagedTable query={waivers} label="Waivers" columns={WAIVER_COLUMNS} keyOf={({ id }) => id}>
        <Empty title="No waivers">
          A waiver keeps a known problem from blocking builds. It has a bug, an owner and an expiry.
        </Empty>
      </PagedTable>
      <Loaded query={exemptions} height={80}>
        {({ items }) =>
          items.length > 0 && (
            <Card
              flush
              title="Retired and not applicable"
              note="No build is asked for these. One that runs and fails still counts"
            >
              <Table
                label="Retired and not applicable"
                columns={EXEMPTION_COLUMNS}
                rows={items}
                keyOf={({ id }) => id}
              />
            </Card>
          )
        }
      </Loaded>
    </>
  );
}
