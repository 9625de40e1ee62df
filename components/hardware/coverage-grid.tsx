import clsx from "clsx";
import { Circle, Scissors } from "lucide-react";
import type { ReactNode } from "react";
import { Key, Legend } from "@/components/charts/legend";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { TONE_FILL, TONE_TEXT, VERDICT_LOOKS } from "@/components/ui/status";
import { runLink } from "@/lib/client/links";
import type { Grid } from "@/lib/domain/hardware/frontier";
import type { Verdict } from "@/lib/domain/runs/run";
import { groupBy } from "@/lib/util/collections";
import { formatDate, plural } from "@/lib/util/display";

const BOX = "grid h-6 min-w-6 place-items-center rounded";
const NEVER = (
  <span className={clsx(BOX, "border border-muted/35 border-dashed")}>
    <span className="sr-only">Never run</span>
  </span>
);

function Mark({ verdict, cutDown }: { verdict: Verdict; cutDown?: boolean }): ReactNode {
  const { icon, tone } =
    cutDown && verdict !== "fail" ? { icon: Scissors, tone: "warn" as const } : VERDICT_LOOKS[verdict];
  const Icon = verdict === "unjudged" && !cutDown ? Circle : icon;
  return (
    <span className={clsx(BOX, TONE_TEXT[tone], verdict === "unjudged" && !cutDown ? "bg-muted/20" : TONE_FILL[tone])}>
      <Icon size={13} aria-hidden />
    </span>
  );
}

function ModelGrid({ model, rows, hardware }: { model: string; rows: Grid["rows"]; hardware: string[] }): ReactNode {
  return (
    <section aria-label={`Where ${model} has run`} tabIndex={0} className="relative max-w-full overflow-x-auto">
      <table className="border-separate border-spacing-0.5">
        <caption className="whitespace-nowrap pb-1 text-left font-medium">{model}</caption>
        <thead className="text-[11px] text-muted">
          <tr>
            <th scope="col" className="sticky left-0 bg-surface pr-3 text-left font-normal">
              Concurrency
            </th>
            {rows.map(({ concurrency }) => (
              <th key={concurrency} scope="col" className="min-w-8 px-1 font-normal tabular-nums">
                {concurrency}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {hardware.map((name, column) => (
            <tr key={name}>
              <th scope="row" className="sticky left-0 bg-surface pr-3 text-left font-normal">
                <HardwareName name={name} />
              </th>
              {rows.map(({ concurrency, cells }) => {
                const cell = cells[column];
                const said =
                  cell &&
                  `${VERDICT_LOOKS[cell.verdict].label}${cell.cutDown ? ", shortened" : ""} on ${formatDate(cell.startedAt)}${cell.cases > 1 ? `, the worst of ${plural(cell.cases, "case")}` : ""}`;
                return (
                  <td key={concurrency} className="p-0">
                    {cell ? (
                      <Link
                        href={runLink(cell.runId)}
                        title={said ?? ""}
                        aria-label={said ?? ""}
                        className="block hover:opacity-70"
                      >
                        <Mark {...cell} />
                      </Link>
                    ) : (
                      NEVER
                    )}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function CoverageGrid({ grid: { rows, hardware }, lengths }: { grid: Grid; lengths: string | null }): ReactNode {
  if (rows.length === 0) return null;
  return (
    <Card
      title="Where each model has run"
      note={`The latest run of every model${lengths && lengths !== "?/?" ? ` at ${lengths}` : ""}. Where several cases share a cell, it shows the worst.`}
    >
      <div className="mb-4 flex flex-wrap gap-x-10 gap-y-4">
        {[...groupBy(rows, ({ model }) => model)].map(([model, own]) => (
          <ModelGrid key={model} model={model} rows={own} hardware={hardware} />
        ))}
      </div>
      <Legend>
        {(["pass", "fail", "invalid", "unjudged"] as const).map((verdict) => (
          <Key key={verdict} sample={<Mark verdict={verdict} />}>
            {VERDICT_LOOKS[verdict].label}
          </Key>
        ))}
        <Key sample={<Mark verdict="pass" cutDown />}>Shortened</Key>
        <Key
          sample={
            <span aria-hidden className="relative">
              {NEVER}
            </span>
          }
        >
          Never run
        </Key>
      </Legend>
    </Card>
  );
}
