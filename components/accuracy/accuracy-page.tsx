"use client";

import clsx from "clsx";
import { pick, uniq } from "es-toolkit";
import { GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import { Key, Legend, LineSample, Rule } from "@/components/charts/legend";
import { LimitKey } from "@/components/charts/limit-layer";
import { BranchFilter } from "@/components/ui/branch-filter";
import { FacetFilters } from "@/components/ui/facet-filters";
import { FilterBar, InputFilter, Select } from "@/components/ui/filters";
import { Folded } from "@/components/ui/folded";
import { hardwareColumn } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { Empty, Loaded } from "@/components/ui/states";
import { Notice } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { useApi } from "@/lib/client/api";
import { cleared, useFilters } from "@/lib/client/filters";
import { runLink } from "@/lib/client/links";
import type { Accuracy, LatestEval } from "@/lib/domain/accuracy/accuracy";
import { scoreLabel } from "@/lib/domain/accuracy/score-name";
import { formatDate } from "@/lib/util/display";
import { hasBranches, headerOf } from "./headline";
import { EvalResult, ScorePanel, Standing } from "./score-chart";

const MENUS = ["model", "hardware", "precision", "framework"] as const;
const STATE = [...MENUS, "branch", "branchRole", "score", "from"] as const;
const MOST_LISTED = 8;

const EVAL_COLUMNS: Column<LatestEval>[] = [
  {
    header: "Case",
    wide: true,
    cell: ({ id, model, setup, status, reason }) => (
      <>
        <Link className="font-medium hover:text-accent hover:underline" href={runLink(id)}>
          {model ?? "No model"}
        </Link>
        <div className="text-muted text-xs">{setup}</div>
        {status !== "below" && <div className="line-clamp-2 text-muted text-xs">{reason}</div>}
      </>
    ),
  },
  hardwareColumn(({ hardware }) => hardware),
  {
    header: "Result",
    cell: (each) => (
      <div className="w-max">
        <EvalResult {...each} />
      </div>
    ),
  },
  { header: "Branch", cell: ({ branch }) => branch },
  { header: "Build", cell: ({ build }) => build },
  { header: "Date", cell: ({ startedAt }) => formatDate(startedAt) },
];

/** The red points of the charts that are no longer the last word on their case. */
function earlierDips({ models, problems }: Accuracy): LatestEval[] {
  const standing = new Set(problems.map(({ id }) => id));
  return models
    .flatMap(({ model, panels }) =>
      panels
        .flatMap(({ points }) => points)
        .filter(({ id, below }) => below && !standing.has(id))
        .map((score): LatestEval => ({ ...score, model, score, status: "below", reason: null })),
    )
    .sort((a, b) => b.startedAt.localeCompare(a.startedAt));
}

function EvalList({ title, note, evals }: { title: string; note: string; evals: LatestEval[] }): ReactNode {
  if (evals.length === 0) return null;
  return (
    <Card flush title={title} note={note}>
      <Folded items={evals} first={MOST_LISTED}>
        {(rows) => <Table label={title} columns={EVAL_COLUMNS} rows={rows} keyOf={({ id }) => id} />}
      </Folded>
    </Card>
  );
}

function thresholdNote({ panels }: Accuracy["models"][number]): string {
  const [only, ...others] = uniq(panels.map(({ latest }) => latest.threshold));
  return typeof only === "number" && others.length === 0 ? ` · threshold ${only}` : "";
}

function Scores({ accuracy }: { accuracy: Accuracy }): ReactNode {
  const namesBranch = hasBranches(accuracy);
  return (
    <>
      {accuracy.onOtherBranches && (
        <Notice tone="neutral" icon={GitBranch}>
          The main and release branches have no evals, so these are from other branches.
        </Notice>
      )}
      <EvalList title="Needs attention" note="Each is the latest eval of its case" evals={accuracy.problems} />
      <Legend>
        <LimitKey>Threshold</LimitKey>
        <Key sample={<LineSample hardware={null} mark="bad" />}>Below it</Key>
        <Key sample={<Rule color="var(--muted)" upright />}>± 1 standard error</Key>
        <Key sample={<LineSample hardware={null} mark="aside" />}>Limited sample</Key>
        <Key sample={null}>
          Beside each hardware is the worst of its cases' latest evals.
          {accuracy.truncated && " Older scores are left out: choose a model to see them."}
        </Key>
      </Legend>
      {accuracy.models.map((model) => (
        <Card
          key={`${model.score} ${model.panels[0]?.latest.id ?? model.unscored[0]?.id}`}
          title={model.model ?? "No model"}
          note={
            model.score &&
            `${scoreLabel(model.score)} · ${model.lowerIsBetter ? "lower" : "higher"} is better${thresholdNote(model)}`
          }
        >
          <div
            className={clsx(
              "grid gap-x-8 gap-y-5",
              model.panels.length + model.unscored.length > 1 && "md:grid-cols-2",
              model.panels.length + model.unscored.length > 2 && "xl:grid-cols-3",
            )}
          >
            {model.panels.map((panel) => (
              <ScorePanel key={panel.latest.id} model={model} panel={panel} namesBranch={namesBranch} />
            ))}
            {model.unscored.map((standing) => (
              <Standing key={standing.id} standing={standing} namesBranch={namesBranch} />
            ))}
          </div>
        </Card>
      ))}
      {accuracy.moreModels && (
        <p className="text-muted">More models are counted above and not drawn. Choose a model to see its chart.</p>
      )}
      <EvalList title="Earlier scores below threshold" note="Those drawn above" evals={earlierDips(accuracy)} />
    </>
  );
}

export function AccuracyPage(): ReactNode {
  const [state, set] = useFilters(STATE);
  const accuracy = useApi("/accuracy", { query: state });
  const filtered = Object.values(state).some(Boolean);
  const scope = { ...pick(state, [...MENUS, "branch"]), scored: true };
  const names = accuracy.data?.scoreNames ?? [];
  return (
    <>
      <PageHeader title="Accuracy" {...(accuracy.data && headerOf(accuracy.data))} />
      {(filtered || Boolean(accuracy.data?.models.length)) && (
        <FilterBar onClear={filtered && (() => set(cleared(STATE)))}>
          <FacetFilters names={MENUS} values={state} onChange={set} hideSingle scope={scope} />
          <BranchFilter value={state} onChange={set} scope={scope} usual="Main and releases" />
          <Select
            label="Score"
            unset="The gated score"
            value={state.score}
            options={names.map((value) => ({ value, label: scoreLabel(value) }))}
            onChange={(score) => set({ score })}
          />
          <InputFilter label="From" type="date" value={state.from} onChange={(from) => set({ from })} />
        </FilterBar>
      )}
      <Loaded query={accuracy} height={480}>
        {(loaded) =>
          loaded.models.length > 0 ? (
            <Scores accuracy={loaded} />
          ) : (
            <Card>
              <Empty upload={!filtered} title={filtered ? "No score matches these filters" : "No scores yet"}>
                {filtered
                  ? "Clear one of them to see more."
                  : "Post lm-eval's results file or its printed table, with accuracyThreshold to gate it."}
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </>
  );
}
