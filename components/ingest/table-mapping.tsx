"use client";

import clsx from "clsx";
import { sortBy, sumBy, uniq } from "es-toolkit";
import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Folded } from "@/components/ui/folded";
import { Card } from "@/components/ui/page";
import { Badge } from "@/components/ui/status";
import type { Mappings } from "@/lib/client/run-json";
import {
  type ColumnMapping,
  type FoundTable,
  IGNORE,
  isMetricTarget,
  keyOf,
  type TableColumn,
  TOO_SMALL_FOR_MS,
  unitsOf,
} from "@/lib/domain/ingest/table";
import { dimensionOf } from "@/lib/domain/runs/dimensions";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { METRIC_FAMILIES, metricInfo } from "@/lib/domain/runs/metrics";
import { groupBy } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";

type Choices = [value: string, label: string][];

const FIRST_TABLES = 3;
const FIRST_COLUMNS = 10;
const STATS = ["mean", "p50", "p75", "p90", "p95", "p99", "p99.9", "min", "max", "std"];
const named = (keys: string[]): Choices => keys.map((key) => [key, dimensionOf(key)?.label ?? key]);
const GROUPS: [string, Choices][] = [
  ["Metrics", Object.entries(METRIC_FAMILIES).map(([key, { label }]) => [key, label])],
  ["Fields", named([...CASE_FIELDS.filter((name) => name !== "kind"), "build", "commit", "startedAt", "outcome"])],
  [
    "Counts",
    [
      ...named(["requests.ok", "requests.errored", "requests.cancelled", "requests.planned"]),
      ["total_input_tokens", "Input tokens in all"],
      ["total_output_tokens", "Output tokens in all"],
    ],
  ],
];

function Choice({
  label,
  value,
  asks,
  onChange,
  children,
}: {
  label: string;
  value: string;
  asks: string;
  onChange(value: string): void;
  children: ReactNode;
}): ReactNode {
  return (
    <select
      aria-label={label}
      className={clsx("control min-w-0", value === "" && "border-warn! text-warn")}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    >
      {value === "" && <option value="">{asks}</option>}
      {children}
    </select>
  );
}

const shortened = (cell: string): string => cell.replace(/^(-?\d+\.0*\d{3})\d{2,}$/, "$1…");

const optionsOf = (choices: Choices): ReactNode =>
  choices.map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

/** A metric is read only once its statistic and unit are chosen too. Neither has a default. */
function ReadAs({
  column,
  chosen,
  onChange,
}: {
  column: TableColumn;
  chosen?: ColumnMapping;
  onChange(mapping: ColumnMapping): void;
}): ReactNode {
  const { header, needs } = column;
  // A family with no statistic yet is no mapping, so it waits here.
  const [family, setFamily] = useState<string>();
  const told = needs === "meaning" && (column.as === IGNORE || isMetricTarget(column.as)) ? "" : column.as;
  const as = family ?? chosen?.as ?? told;
  const info = metricInfo(as);
  const what = info.unit ? info.family : as;
  const units = [...unitsOf(as).keys()];
  const unit = [chosen?.unit, column.unit].find((each) => each && units.includes(each)) ?? "";
  const own: Choices = [
    [`label.${keyOf(header)}`, "Label"],
    [`profile.${keyOf(header)}`, "Serving setting"],
    ...(metricInfo(keyOf(header)).unit ? [] : ([[`metrics.${keyOf(header)}`, "Your own metric"]] satisfies Choices)),
    [IGNORE, "Leave out"],
  ];
  const isListed =
    what === "" || [...own, ...GROUPS.flatMap(([, choices]) => choices)].some(([value]) => value === what);
  function choose(target: string, inUnit = unit): void {
    const waits = metricInfo(target).distribution && !isMetricTarget(target);
    setFamily(waits ? target : undefined);
    // Until then, the column is not read as what it was before.
    onChange(
      waits ? { header, as: IGNORE } : { header, as: target, unit: unitsOf(target).has(inUnit) ? inUnit : undefined },
    );
  }
  return (
    <div className="grid grid-cols-[minmax(0,1fr)_6.25rem_7.25rem] gap-1.5 max-sm:grid-cols-2 max-sm:*:first:col-span-2">
      <Choice
        label={`Read ${header} as`}
        value={what}
        asks="What is it?"
        onChange={(target) => choose(metricInfo(target).distribution && info.stat ? `${target}.${info.stat}` : target)}
      >
        {optionsOf(isListed ? own : [...named([what]), ...own])}
        {GROUPS.map(([group, choices]) => (
          <optgroup key={group} label={group}>
            {optionsOf(choices)}
          </optgroup>
        ))}
      </Choice>
      {info.distribution && (
        <Choice
          label={`Statistic of ${header}`}
          value={info.stat ?? ""}
          asks="Statistic?"
          onChange={(stat) => choose(`${what}.${stat}`)}
        >
          {optionsOf(uniq([...STATS, info.stat ?? "mean"]).map((stat) => [stat, stat]))}
        </Choice>
      )}
      {units.length > 0 && isMetricTarget(as) && (
        <div className="grid sm:col-start-3">
          <Choice label={`Unit of ${header}`} value={unit} asks="Unit?" onChange={(picked) => choose(as, picked)}>
            {optionsOf(units.map((each) => [each, each]))}
          </Choice>
        </div>
      )}
    </div>
  );
}

interface TableMappingProps {
  table: FoundTable;
  /** How many other tables have the same headers, and take the same mapping. */
  alike: number;
  /** Undefined until the reader has chosen something. */
  mapping: ColumnMapping[] | undefined;
  /** Whether the upload has runs from other files. Its other tables are then seldom what the reader came for. */
  aside: boolean;
  onChange(mapping: ColumnMapping[]): void;
}

function TableMapping({
  table: { file, state, note, columns },
  alike,
  mapping,
  aside,
  onChange,
}: TableMappingProps): ReactNode {
  const asked = columns.filter(({ needs }) => needs).length;
  const asks = state === "unread" ? !aside : state === "read" && asked > 0;
  const [open, setOpen] = useState(asks && asked <= FIRST_COLUMNS);
  // Of many columns, those with a question come first, and stay where they are once it is answered.
  const [first] = useState(() =>
    columns.filter(({ needs }) => needs && columns.length > FIRST_COLUMNS).map(({ header }) => header),
  );
  const ordered = sortBy(columns, [({ header }) => Number(!first.includes(header))]);
  const row = (column: TableColumn): ReactNode => (
    <li
      key={column.header}
      className="grid items-center gap-x-4 gap-y-1.5 not-first:border-t px-4 py-1.5 md:grid-cols-[minmax(0,24rem)_minmax(22rem,28rem)]"
    >
      <div className="flex min-w-0 flex-wrap items-baseline gap-x-3 [overflow-wrap:anywhere]">
        <span className="font-medium">{column.header}</span>
        <span className="text-muted text-xs tabular-nums">{column.examples.map(shortened).join(" · ")}</span>
      </div>
      <ReadAs
        column={column}
        chosen={mapping?.find(({ header }) => header === column.header)}
        onChange={(chosen) => onChange([...(mapping ?? []).filter(({ header }) => header !== chosen.header), chosen])}
      />
    </li>
  );
  const unitless = columns.filter(({ needs, as }) => needs === "unit" && metricInfo(as).unit === "ms");
  function giveUnit(unit: string): void {
    const others = (mapping ?? []).filter(({ header }) => !unitless.some((column) => column.header === header));
    onChange([...others, ...unitless.map(({ header, as }) => ({ header, as, unit }))]);
  }
  const status =
    state === "summary"
      ? (note ?? "It sums up other files, so it gives no runs.")
      : state === "unread"
        ? "Not read yet. If it has a row to a load point, say what its columns are."
        : asked > 0
          ? `${plural(asked, "column is", "columns are")} not read yet. ${columns.some(({ doubted }) => doubted) ? TOO_SMALL_FOR_MS : "No unit is guessed."}`
          : `${plural(columns.filter(({ as }) => as !== IGNORE).length, "column is", "columns are")} read.`;
  return (
    <Card
      flush
      className={open ? undefined : "[&>:last-child]:hidden"}
      title={
        <span className="flex flex-wrap items-center gap-2">
          <span className="font-mono">{file}</span>
          {alike > 0 && <span className="font-normal text-muted">and {alike} more with the same columns</span>}
          {asks && <Badge tone="warn">Needs a mapping</Badge>}
        </span>
      }
      note={status}
      actions={
        <>
          {state === "summary" && note && !mapping && <Button onClick={() => onChange([])}>Read its other rows</Button>}
          {unitless.length > 1 && (
            <Choice
              label={`Unit of the ${unitless.length} latencies`}
              value=""
              asks={`Unit of ${unitless.length} latencies?`}
              onChange={giveUnit}
            >
              {optionsOf([...unitsOf("ttft.mean").keys()].map((each) => [each, each]))}
            </Choice>
          )}
          <Button aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? "Hide columns" : "Map columns"}
          </Button>
        </>
      }
    >
      {open && (
        <Folded items={ordered} first={FIRST_COLUMNS}>
          {(shown) => <ul aria-label={`Columns of ${file}`}>{shown.map(row)}</ul>}
        </Folded>
      )}
    </Card>
  );
}

interface TableMappingsProps {
  tables: FoundTable[];
  mappings: Mappings;
  /** Whether the upload has runs. */
  hasRuns: boolean;
  onChange(files: string[], mapping: ColumnMapping[]): void;
}

/** Beside runs, the tables that give none wait behind one line: a folder may have a GPU's samples for every load. */
export function TableMappings({ tables, mappings, hasRuns, onChange }: TableMappingsProps): ReactNode {
  const [all, setAll] = useState(false);
  // One script wrote them, so they are mapped once.
  const kinds = groupBy(tables, ({ state, note, columns }) =>
    JSON.stringify([state === "summary" && [note === null], columns.map(({ header }) => header)]),
  );
  const groups = [...kinds.values()].flatMap(([table, ...others]) =>
    table ? [{ table, alike: others.map(({ file }) => file) }] : [],
  );
  const first = groups
    .filter(({ table: { state, note } }) => (state === "summary" ? note !== null : state === "read" || !hasRuns))
    .slice(0, FIRST_TABLES);
  const shown = groups.filter((group) => all || first.includes(group) || mappings.has(group.table.file));
  const hidden = groups.filter((group) => !shown.includes(group));
  const count = sumBy(hidden, ({ alike }) => alike.length + 1);
  return (
    <>
      {shown.map(({ table, alike }, at) => (
        <TableMapping
          key={table.file}
          table={table}
          alike={alike.length}
          mapping={mappings.get(table.file)}
          aside={hasRuns || at > 0}
          onChange={(mapping) => onChange([table.file, ...alike], mapping)}
        />
      ))}
      {count > 0 && (
        <Button look="quiet" icon={ChevronDown} className="-my-2 self-start" onClick={() => setAll(true)}>
          Show {plural(count, shown.length > 0 ? "more table" : "table")}
          {hidden.every(({ table }) => table.state !== "read") && ` that ${count === 1 ? "gives" : "give"} no runs`}
        </Button>
      )}
    </>
  );
}
