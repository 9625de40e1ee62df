"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import { uniq } from "es-toolkit";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ExplanationCard } from "@/components/explanation/explanation-card";
import { Distributions } from "@/components/latencies/distributions";
import { RequestsCard } from "@/components/latencies/requests-card";
import { SampleChangesCard } from "@/components/samples/sample-changes";
import { WorkersCard } from "@/components/server-metrics/worker-table";
import { ComparedTimelines } from "@/components/timeline/compared-timelines";
import { Button } from "@/components/ui/button";
import { Cautions } from "@/components/ui/cautions";
import { Dialog } from "@/components/ui/dialog";
import { type HardwareLook, useHardwareLooks } from "@/components/ui/hardware";
import { Card, PageHeader } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { useApi } from "@/lib/client/api";
import { useFilters } from "@/lib/client/filters";
import { LEAST_COMPARED, MOST_COMPARED } from "@/lib/domain/run-comparison/address";
import type { ComparedRun, RunCharts, RunComparison } from "@/lib/domain/run-comparison/run-comparison";
import { caseLabel } from "@/lib/domain/runs/case-label";
import { formatTime } from "@/lib/util/display";
import { chartsQuery, comparedIds, comparisonQuery, STATE } from "./address";
import { ChangesCard } from "./changes-card";
import { DifferencesCard } from "./differences-card";
import { OF_ANOTHER_PAIR, OnePair } from "./one-pair";
import { RunPicker } from "./run-picker";
import { ScoresCard } from "./scores-card";

/** Runs on different hardware have its colours. Otherwise a run's place in the address gives it one, which it keeps. */
function useLooks(runs: ComparedRun[], ids: string[]): HardwareLook[] {
  const lookOf = useHardwareLooks();
  const ofHardware = runs.map(({ hardware }) => lookOf(hardware));
  if (uniq(ofHardware.map(({ color }) => color)).length === runs.length) return ofHardware;
  return runs.map(({ id }) => lookOf(null, ids.indexOf(id) === MOST_COMPARED - 1 ? -1 : ids.indexOf(id)));
}

function AddRun({ like, ids }: { like?: ComparedRun; ids: string[] }): ReactNode {
  const [, set] = useFilters(STATE);
  const [open, setOpen] = useState(false);
  if (ids.length >= MOST_COMPARED) return null;
  return (
    <>
      <Button icon={Plus} onClick={() => setOpen(true)}>
        Add a run
      </Button>
      {open && (
        <Dialog wide title="Add a run" onClose={() => setOpen(false)}>
          <div className="-mx-4 -mt-3">
            <RunPicker
              like={like}
              chosen={ids}
              onPick={({ id }) => {
                set({ runs: [...ids, id].join() });
                setOpen(false);
              }}
            />
          </div>
          <Button className="mt-3" onClick={() => setOpen(false)}>
            Cancel
          </Button>
        </Dialog>
      )}
    </>
  );
}

interface ComparisonProps {
  comparison: RunComparison;
  charts: UseQueryResult<RunCharts>;
  ids: string[];
}

function Comparison({ comparison, charts, ids }: ComparisonProps): ReactNode {
  const [state, set] = useFilters(STATE);
  const looks = useLooks(comparison.runs, ids);
  const runs = comparison.runs.map((run, at) => ({ color: "", marker: "", ...looks[at], ...run }));
  return (
    <>
      <PageHeader
        title={`Compare ${runs.length} runs`}
        answer={comparison.summary}
        detail={comparison.shared}
        actions={<AddRun like={runs[0]} ids={ids} />}
      />
      <Cautions notes={comparison.warnings} />
      <DifferencesCard
        runs={runs}
        differences={comparison.differences}
        onReference={(id) => set({ ...OF_ANOTHER_PAIR, reference: id === ids[0] ? null : id })}
        onRemove={(id) =>
          set({
            ...OF_ANOTHER_PAIR,
            runs: ids.filter((other) => other !== id).join(),
            reference: id === state.reference ? null : undefined,
          })
        }
      />
      <OnePair label="Explain" runs={comparison.runs} rows={comparison.metrics.filter(({ headline }) => headline)}>
        {(base, head) => <ExplanationCard base={base.id} head={head.id} differences={false} anchor="explanation" />}
      </OnePair>
      <ChangesCard runs={runs} metrics={comparison.metrics} />
      <ScoresCard runs={runs} scores={comparison.scores} />
      <OnePair label="Answers of" runs={comparison.runs} rows={comparison.scores}>
        {(base, head) => <SampleChangesCard base={base.id} head={head.id} />}
      </OnePair>
      <Loaded query={charts} height={320}>
        {({ items }) => {
          const drawn = runs.flatMap((run) => {
            const own = items.find(({ id }) => id === run.id);
            return own ? { ...run, ...own } : [];
          });
          return (
            <>
              <Distributions runs={drawn} subject={comparison.shared} />
              <ComparedTimelines runs={drawn} />
              <RequestsCard runs={drawn} subject={comparison.shared} />
              {drawn.map(
                ({ id, name, serverMetrics }) =>
                  serverMetrics && (
                    <WorkersCard key={id} title={`Workers of ${name}`} noun="Worker" {...serverMetrics} />
                  ),
              )}
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function Compared({ ids, reference }: { ids: string[]; reference: string | null }): ReactNode {
  const query = useApi("/run-comparison", { query: comparisonQuery(ids, reference) });
  // Asked for beside the comparison, not after it.
  const charts = useApi("/run-comparison/charts", { query: chartsQuery(ids) });
  return (
    <>
      {!query.data && <PageHeader title="Compare" />}
      <Loaded query={query} height={560}>
        {(comparison) => <Comparison comparison={comparison} charts={charts} ids={ids} />}
      </Loaded>
    </>
  );
}

/** With fewer than two runs. An earlier run becomes the reference. */
function Choosing({ id }: { id: string | undefined }): ReactNode {
  const [, set] = useFilters(STATE);
  const query = useApi("/runs/{id}", { path: { id: id ?? "" }, enabled: id !== undefined });
  const run = query.data;
  const picker = (
    <Card flush>
      <RunPicker
        like={run}
        chosen={id ? [id] : []}
        onPick={(other) =>
          set({ runs: (run && other.startedAt < run.startedAt ? [other.id, id] : [id ?? [], other.id].flat()).join() })
        }
      />
    </Card>
  );
  return (
    <>
      <PageHeader
        title="Compare"
        answer={id ? "Choose a run to compare it with" : "Choose two to eight runs"}
        detail={
          run
            ? [caseLabel(run), run.build, formatTime(run.startedAt)].filter(Boolean).join(" · ")
            : "Add them here, or tick them in any list of runs."
        }
      />
      {id ? <Loaded query={query}>{() => picker}</Loaded> : picker}
    </>
  );
}

export function ComparePage(): ReactNode {
  const [{ runs, reference }] = useFilters(STATE);
  const ids = comparedIds(runs);
  return ids.length < LEAST_COMPARED ? (
    <Choosing key={ids[0]} id={ids[0]} />
  ) : (
    <Compared ids={ids} reference={reference} />
  );
}
