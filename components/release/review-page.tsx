"use client";

import { unionBy, uniq } from "es-toolkit";
import { ArrowRight } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Action } from "@/components/ui/dialog";
import { FilterBar, Select } from "@/components/ui/filters";
import { Field } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { Empty, Failed, Loaded, Skeleton } from "@/components/ui/states";
import { Answer } from "@/components/ui/status";
import { isLeaving } from "@/lib/client/address";
import { send, useApi } from "@/lib/client/api";
import { changeFilters, type Filters, useFilters } from "@/lib/client/filters";
import { signOffLink, useBaselines, useBuilds, usePlans, useSignOffs } from "@/lib/client/release";
import type { BaselineRow, Build } from "@/lib/domain/release/baselines";
import { buildBefore, buildToReview } from "@/lib/domain/release/default-sides";
import type { PlanRow } from "@/lib/domain/release/plans";
import { formatDate } from "@/lib/util/display";
import { capitalised } from "@/lib/util/text";
import { NewBaseline } from "./baseline-actions";
import { CaseActions } from "./case-actions";
import { CoverageCard, NoCoverage } from "./coverage";
import { DECISIONS, VERDICTS } from "./looks";
import { Report } from "./report";
import { useReviewView } from "./review-view";
import { SignOffAction } from "./sign-off-action";

const TITLE = "Release review";
const SIDES = ["base", "head", "headBranch", "plan"] as const;
type Sides = Filters<(typeof SIDES)[number]>;

interface Choices {
  builds: Build[];
  baselines: BaselineRow[];
  plans: PlanRow[];
}

/** The branches that a pull request may be for, main first. */
function branchRefs(builds: Build[]): string[] {
  const withRole = (role: Build["branchRole"]): string[] =>
    builds.flatMap(({ branch, branchRole, runs }) => (branch && branchRole === role && runs ? `branch:${branch}` : []));
  return uniq([...withRole("main").slice(0, 1), ...withRole("release")]);
}

/** A link that names both sides is taken as it is, with no plan added, so that it shows what its author saw. */
function withDefaults(given: Sides, { builds, baselines, plans }: Choices): Sides {
  const newest = buildToReview(builds);
  const head = given.head ?? (newest ? `build:${newest.name}` : null);
  const before = head && buildBefore(head.replace(/^build:/, ""), builds);
  const earlier = before ? `build:${before.name}` : null;
  const isPullRequest = builds.some(({ name, branchRole }) => `build:${name}` === given.head && branchRole === "other");
  const usual = baselines[0] ? `baseline:${baselines[0].name}` : earlier;
  const base = given.base ?? ((isPullRequest && branchRefs(builds)[0]) || usual);
  const isBranch = base?.startsWith("branch:");
  const plan = given.plan ?? ((given.base && given.head) || isBranch ? null : (plans[0]?.name ?? null));
  return { base, head, headBranch: isBranch ? given.headBranch : null, plan };
}

function LastSignOff({ build }: { build: string }): ReactNode {
  const last = useSignOffs({ build, limit: 1 }).data?.items.find((each) => each.build === build);
  if (!last) return "Nobody has signed this build off yet.";
  return (
    <Link className="link" href={signOffLink(last.id)}>
      {DECISIONS[last.decision].label} by {last.by} on {formatDate(last.at)}
    </Link>
  );
}

function DismissEmptySelections({ build }: { build: string }): ReactNode {
  return (
    <Action
      label="That was intended"
      title="Accept that a job selected no tests"
      look="quiet"
      needs="review"
      submit="Accept"
      onSubmit={({ reason }) =>
        send("DELETE", "/builds/{name}/empty-selections", { path: { name: build }, query: { reason } })
      }
    >
      <Field label="Reason" name="reason" rows={2} required />
    </Action>
  );
}

function Pickers({
  sides,
  choices,
  onChange,
}: {
  sides: Sides;
  choices: Choices;
  onChange(sides: Sides): void;
}): ReactNode {
  const refs = [
    ...choices.baselines.map(({ name }) => `baseline:${name}`),
    ...choices.builds.map(({ name }) => `build:${name}`),
  ];
  const optionsFor = (chosen: string | null, first: string[] = []): { value: string; label: string }[] =>
    uniq([...first, ...refs, ...(chosen ? [chosen] : [])]).map((value) => ({
      value,
      label: capitalised(value.replace(":", " ")),
    }));
  return (
    <FilterBar>
      <Select
        required
        label="Base"
        value={sides.base}
        options={optionsFor(sides.base, branchRefs(choices.builds))}
        onChange={(base) =>
          onChange({ ...sides, base, headBranch: base?.startsWith("branch:") ? sides.headBranch : null })
        }
      />
      <ArrowRight size={14} className="text-muted max-sm:hidden" aria-hidden />
      <Select
        required
        label="Head"
        value={sides.head}
        options={optionsFor(sides.head)}
        onChange={(head) => onChange({ ...sides, head, headBranch: null })}
      />
      <Select
        label="Plan"
        unset="None"
        value={sides.plan}
        options={choices.plans.map(({ name }) => name)}
        onChange={(plan) => onChange({ ...sides, plan })}
      />
    </FilterBar>
  );
}

/** With no base there is no verdict, and a build can still be held against a plan. */
function FirstCoverage({ head, plan }: { head: string; plan: string | null }): ReactNode {
  const view = useReviewView();
  return (
    <Loaded query={useApi("/review", { query: { base: head, head, plan, ...view.params } })}>
      {({ coverage }) =>
        coverage ? (
          <CoverageCard coverage={coverage} onMore={(count) => view.showMore("moreTests", count)} />
        ) : (
          <NoCoverage />
        )
      }
    </Loaded>
  );
}

function NothingToCompare({ builds, sides: { head, plan } }: { builds: Build[]; sides: Sides }): ReactNode {
  const only = builds.find(({ name }) => `build:${name}` === head) ?? buildToReview(builds);
  return (
    <>
      <PageHeader title={TITLE} answer="There is nothing to compare yet" />
      <Card>
        {only ? (
          <Empty title={`Build ${only.name} has no earlier build or baseline`}>
            <p className="mb-3">Freeze a good build as a baseline, and every later one is held to it.</p>
            <NewBaseline look="primary" />
          </Empty>
        ) : (
          <Empty upload title="No run names its build">
            Post results with a build or a commit. This page then says whether the latest build can ship.
          </Empty>
        )}
      </Card>
      {head && <FirstCoverage head={head} plan={plan} />}
    </>
  );
}

function Review({ choices }: { choices: Choices }): ReactNode {
  const [given, set] = useFilters(SIDES);
  const sides = withDefaults(given, choices);
  const enabled = Boolean(sides.base && sides.head);
  const view = useReviewView();
  const query = useApi("/review", { query: { ...sides, ...view.params }, enabled });
  // The defaults move on with the next build, so they are written into the address, which can then be shared.
  const pinned = Boolean(given.base && given.head);
  useEffect(() => {
    if (enabled && !pinned && !isLeaving()) changeFilters(sides, "replaceState");
  }, [enabled, pinned, sides.base, sides.head, sides.plan]);
  if (!enabled) return <NothingToCompare builds={choices.builds} sides={sides} />;
  // A verdict is never left standing over another build's name.
  const isOfTheseSides = !query.isPlaceholderData || SIDES.every((name) => query.data?.asked[name] === sides[name]);
  const shown = isOfTheseSides && !query.error ? query.data : undefined;
  return (
    <>
      <PageHeader
        title={TITLE}
        answer={shown && <Answer look={VERDICTS[shown.verdict]}>{shown.summary}</Answer>}
        detail={
          shown?.base.kind === "branch"
            ? `Only what it ran or planned is asked of it, against the current references of branch ${shown.base.name}.`
            : shown?.head.kind === "build" && <LastSignOff build={shown.head.name} />
        }
        actions={
          shown && (
            <>
              {choices.baselines.length === 0 && shown.base.kind !== "branch" && (
                <NewBaseline
                  build={shown.base.build}
                  onDone={({ name }) => set({ ...sides, base: `baseline:${name}` })}
                />
              )}
              <SignOffAction review={shown} />
            </>
          )
        }
      />
      <Pickers sides={sides} choices={choices} onChange={set} />
      <Loaded query={query} height={420}>
        {(review) => (
          <Report
            review={review}
            view={view}
            actionsOf={(of) => <CaseActions of={of} base={review.base} />}
            gapActions={review.emptySelections.length > 0 && <DismissEmptySelections build={review.head.name} />}
          />
        )}
      </Loaded>
    </>
  );
}

export function ReviewPage(): ReactNode {
  // Pull requests can fill the list of all builds, so those that may ship are asked for as well.
  const [newest, shipping, baselines, plans] = [useBuilds(), useBuilds("main,release"), useBaselines(), usePlans()];
  if (newest.data && shipping.data && baselines.data && plans.data) {
    const builds = unionBy(newest.data.items, shipping.data.items, ({ name }) => name);
    return <Review choices={{ builds, baselines: baselines.data.items, plans: plans.data.items }} />;
  }
  const waiting = [newest, shipping, baselines, plans].find(({ error }) => error);
  return (
    <>
      <PageHeader title={TITLE} />
      {waiting?.error ? <Failed error={waiting.error} retry={() => waiting.refetch()} /> : <Skeleton height={420} />}
    </>
  );
}
