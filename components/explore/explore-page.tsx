"use client";

import { pick, pickBy } from "es-toolkit";
import { ChartSpline, List } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Cautions } from "@/components/ui/cautions";
import { FilterBar } from "@/components/ui/filters";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { Empty, Loaded, NO_RUNS, Skeleton } from "@/components/ui/states";
import { pinnedDefaults } from "@/lib/client/address";
import { useApi } from "@/lib/client/api";
import { changeFilters, cleared, useFilters } from "@/lib/client/filters";
import { runsLink, studyLink } from "@/lib/client/links";
import { usePinned } from "@/lib/client/pinned";
import { useBoard } from "@/lib/client/session";
import { useUnpinned } from "@/lib/client/unpinned";
import type { Exploration } from "@/lib/domain/explore/explore";
import { NONE } from "@/lib/domain/explore/none";
import { plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { ASKED, readExploreAddress, SHOWN, VIEW } from "./address";
import { ExploreTabs } from "./explore-tabs";
import { Findings } from "./findings";
import { leftOutInWords } from "./left-out";
import { LimitsEditor } from "./limits-editor";
import { RunFilters } from "./run-filters";
import { OpenedView, SaveView, useOpenedView } from "./save-view";
import { ViewControls } from "./view-controls";

const pinsOf = ({ view: { x, y, color, facet } }: Exploration): Record<(typeof VIEW)[number], string> => ({
  x,
  y,
  color: color.join() || NONE,
  facet: facet.join() || NONE,
});

/** An empty address opens on the latest study, or else on the latest run's model. Undefined until that is known. */
function useOpeningFilter(isWanted: boolean, studies: string[] | undefined): Record<string, string> | undefined {
  const hasNoStudy = isWanted && studies?.length === 0;
  const latest = useApi("/run-rows", { query: { limit: 1, countsFor: "reference" }, enabled: hasNoStudy });
  if (studies?.[0]) return { study: studies[0] };
  const model = latest.data?.items[0]?.model;
  return latest.isPending ? undefined : model ? { model } : {};
}

function Detail({ found: { notes, subject, points, leftOut } }: { found: Exploration }): ReactNode {
  const runs = points.reduce((sum, { runIds }) => sum + runIds.length, 0);
  return (
    <>
      {notes.length > 0 && <p className="mb-1 text-ink">{notes.join(" ")}</p>}
      {[points.length > 0 && `${plural(points.length, "configuration")} from ${plural(runs, "run")}`, subject]
        .filter(Boolean)
        .join(" · ")}
      {leftOut.length > 0 && (
        <>
          {points.length > 0 && " · "}
          <a className="link" href="#left-out">
            {leftOutInWords(leftOut)}
          </a>
        </>
      )}
    </>
  );
}

export function ExplorePage(): ReactNode {
  const params = useSearchParams();
  const given: Partial<Record<string, string>> = Object.fromEntries(params);
  const [state] = useFilters([...ASKED, ...SHOWN]);
  const { address, limits, asked: inAddress } = readExploreAddress(given);
  const { filters, filterNames, ignored } = address;
  const isEmptyBoard = useBoard().data?.empty;

  const studyList = useApi("/studies", { query: { limit: 100 } });
  const studies = studyList.error ? [] : studyList.data?.items.map(({ name }) => name);
  const opening = useOpeningFilter(params.size === 0, studies);
  const isOpening = params.size === 0 && (!opening || Object.keys(opening).length > 0);
  const asked = useUnpinned(inAddress, VIEW);
  const query = useApi("/explore", { query: { where: asked }, enabled: !isOpening });
  const found = isOpening ? undefined : query.data;
  const pins = found && !query.isPlaceholderData && found.points.length > 0 && pinsOf(found);
  usePinned(isOpening ? opening : pins);
  const opened = useOpenedView(state.view);

  /** Other runs may suit another chart, so the page's own choices are made afresh. With another study, all are. */
  function changeRuns(changes: Partial<Record<string, string | null>>): void {
    const own = VIEW.filter((name) => pinnedDefaults.get(name) === given[name]);
    const reset = cleared<string>("study" in changes ? [...ASKED, ...SHOWN] : own);
    const isLast = filterNames.every((name) => changes[name] === null);
    // With nothing at all in it, the address would open on the latest study again.
    changeFilters({ ...reset, ...(isLast && { chart: "points" }), ...changes });
  }
  /** The rest of the chart stays as it is, and is now the reader's own. */
  const changeView = (changes: Partial<Record<string, string | null>>): void =>
    changeFilters({ ...pickBy(pick(state, VIEW), Boolean), ...changes });

  return (
    <>
      <ExploreTabs />
      <PageHeader
        title={filters.study ? `Explore / ${filters.study}` : "Explore"}
        answer={
          isEmptyBoard
            ? NO_RUNS
            : found && (found.points.length + found.leftOut.length > 0 ? found.summary : "No run matches these filters")
        }
        detail={found && <Detail found={found} />}
        actions={
          !isEmptyBoard && (
            <>
              {filters.study && (
                <Link className={buttonClass()} href={studyLink(filters.study)}>
                  <ChartSpline size={14} aria-hidden />
                  Study
                </Link>
              )}
              <Link className={buttonClass()} href={runsLink(pick(given, filterNames))}>
                <List size={14} aria-hidden />
                Its runs
              </Link>
              <SaveView opened={opened} />
            </>
          )
        }
      />
      {opened && <OpenedView view={opened} shown={params} />}
      <FilterBar hidden={isEmptyBoard}>
        <RunFilters address={address} studies={studies ?? []} onChange={changeRuns} />
        <span className="mx-1 h-5 border-l max-sm:hidden" aria-hidden />
        <LimitsEditor filters={filters} onChange={changeView} />
      </FilterBar>
      {(query.error || Boolean(found?.points.length)) && (
        <ViewControls found={query.error ? undefined : found} state={state} filters={filters} onChange={changeView} />
      )}
      <Cautions
        notes={[
          ...(ignored.length > 0
            ? [`The address has ${listInWords(ignored.map((name) => `“${name}”`))}, which no run can be filtered by.`]
            : []),
          ...(found?.warnings ?? []),
        ]}
      />
      {isOpening ? (
        <Skeleton height={480} />
      ) : isEmptyBoard ? (
        <Card>
          <Empty upload title="Which configuration is best?">
            Post a folder of results as a study, and chart any setting against any metric.
          </Empty>
        </Card>
      ) : (
        <Loaded query={query} height={480}>
          {(loaded) => <Findings found={loaded} state={state} limits={limits} filters={filters} />}
        </Loaded>
      )}
    </>
  );
}
