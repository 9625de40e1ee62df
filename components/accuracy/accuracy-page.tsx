"use client";

import clsx from "clsx";
import { minBy, pick, uniq } from "es-toolkit";
import type { ReactNode } from "react";
import { Key, Legend, LineSample, Rule } from "@/components/charts/legend";
import { LimitKey } from "@/components/charts/limit-layer";
import { FacetFilters } from "@/components/ui/facet-filters";
import { FilterBar, InputFilter, Select } from "@/components/ui/filters";
import { hardwareColumn } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { Empty, Loaded } from "@/components/ui/states";
import { type Column, Table } from "@/components/ui/table";
import { useApi } from "@/lib/client/api";
import { cleared, useFilters } from "@/lib/client/filters";
import { runLink } from "@/lib/client/links";
import type { Accuracy, ScorePoint } from "@/lib/domain/accuracy/accuracy";
import { scoreLabel } from "@/lib/domain/accuracy/score-name";
import { formatCount, formatDate, plural } from "@/lib/util/display";
import { LatestScore, ScorePanel } from "./score-chart";
import { describeSamples, scoreValue } from "./score-series";

const MENUS = ["model", "hardware", "precision", "framework", "branch"] as const;
const STATE = [...MENUS, "score", "from"] as const;
const MOST_LISTED = 8;

type NamedScore = ScorePoint & { model: string };

const BELOW_COLUMNS: Column<NamedScore>[] = [
  {
    header: "Case",
    wide: true,
    cell: ({ id, model, setup }) => (
      <>
        <Link className="font-medium hover:text-accent hover:underline" href={runLink(id)}>
          {model}
        </Link>
        <div className="text-muted text-xs">{setup}</div>
      </>
    ),
  },
  hardwareColumn(({ hardware }) => hardware),
  {
    header: "Score and margin",
    cell: (score) => (
      <div className="w-max">
        <LatestScore score={score} />
      </div>
    ),
  },
  { header: "Build", cell: ({ build }) => build },
  { header: "Date", cell: ({ startedAt }) => formatDate(startedAt) },
];

function scoresOf({ models }: Accuracy): NamedScore[] {
  return models
    .flatMap(({ model, panels }) =>
      panels.flatMap(({ points }) => points.map((point) => ({ ...point, model: model ?? "No model" }))),
    )
    .sort((a, b) => b.startedAt.localeCompare(a.startedAt));
}

function headerOf(accuracy: Accuracy): { answer: string; detail?: string } {
  const scores = scoresOf(accuracy);
  const gated = scores.filter(({ threshold }) => threshold !== null);
  const below = gated.filter((score) => score.below);
  const latest = new Set(accuracy.models.flatMap(({ panels }) => panels.map((panel) => panel.latest.id)));
  const closest = minBy(
    gated.filter(({ id }) => latest.has(id)),
    ({ margin }) => margin ?? 0,
  );
  const detail =
    closest &&
    `The tightest of the latest scores is ${closest.model} on ${closest.hardware ?? "no hardware"}: ${scoreValue(closest)} against a threshold of ${closest.threshold} (${describeSamples(closest)}).`;
  if (gated.length === 0)
    return {
      answer:
        scores.length === 0
          ? "No scores to show"
          : `${plural(scores.length, "score")}, with no threshold to hold ${scores.length === 1 ? "it" : "them"} to`,
    };
  if (!below[0])
    return {
      answer:
        gated.length === 1
          ? "The one gated score meets its threshold"
          : `All ${formatCount(gated.length)} gated scores meet their thresholds`,
      detail,
    };
  const last = `${below[0].model} on ${below[0].hardware ?? "no hardware"}, ${formatDate(below[0].startedAt)}`;
  return {
    answer: `${formatCount(below.length)} of ${plural(gated.length, "score")} fell below threshold${below.length > 1 ? ", the latest" : ":"} ${last}`,
    detail,
  };
}

function thresholdNote({ panels }: Accuracy["models"][number]): string {
  const [only, ...others] = uniq(panels.map(({ latest }) => latest.threshold));
  return typeof only === "number" && others.length === 0 ? ` · threshold ${only}` : "";
}

function Scores({ accuracy }: { accuracy: Accuracy }): ReactNode {
  const below = scoresOf(accuracy).filter((score) => score.below);
  return (
    <>
      {below.length > 0 && (
        <Card
          flush
          title="Below threshold"
          note={below.length > MOST_LISTED && `The latest ${MOST_LISTED} of ${below.length}`}
        >
          <Table
            label="Scores below threshold"
            columns={BELOW_COLUMNS}
            rows={below.slice(0, MOST_LISTED)}
            keyOf={({ id }) => id}
          />
        </Card>
      )}
      <Legend>
        <LimitKey>Threshold</LimitKey>
        <Key sample={<LineSample hardware={null} mark="bad" />}>Below it</Key>
        <Key sample={<Rule color="var(--muted)" upright />}>± 1 standard error</Key>
        <Key sample={<LineSample hardware={null} mark="aside" />}>Limited sample</Key>
        <Key sample={null}>
          Beside each hardware is its latest build's lowest score.
          {accuracy.truncated && " Older scores are left out: choose a model to see them."}
        </Key>
      </Legend>
      {accuracy.models.map((model) => (
        <Card
          key={`${model.score} ${model.panels[0]?.latest.id}`}
          title={model.model ?? "No model"}
          note={`${scoreLabel(model.score)} · ${model.lowerIsBetter ? "lower" : "higher"} is better${thresholdNote(model)}`}
        >
          <div
            className={clsx(
              "grid gap-x-8 gap-y-5",
              model.panels.length > 1 && "md:grid-cols-2",
              model.panels.length > 2 && "xl:grid-cols-3",
            )}
          >
            {model.panels.map((panel) => (
              <ScorePanel key={panel.hardware} model={model} panel={panel} />
            ))}
          </div>
        </Card>
      ))}
    </>
  );
}

export function AccuracyPage(): ReactNode {
  const [state, set] = useFilters(STATE);
  const accuracy = useApi("/accuracy", { query: state });
  const filtered = Object.values(state).some(Boolean);
  const names = accuracy.data?.scoreNames ?? [];
  return (
    <>
      <PageHeader title="Accuracy" {...(accuracy.data && headerOf(accuracy.data))} />
      {(filtered || names.length > 0) && (
        <FilterBar onClear={filtered && (() => set(cleared(STATE)))}>
          <FacetFilters
            names={MENUS}
            values={state}
            onChange={set}
            hideSingle
            scope={{ ...pick(state, MENUS), scored: true }}
          />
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
