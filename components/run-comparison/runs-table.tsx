import clsx from "clsx";
import type { ReactNode } from "react";
import { type DrawnRun, RunMarker } from "@/components/charts/drawn-run";
import { Link } from "@/components/ui/link";
import { runLink } from "@/lib/client/links";

export interface RunsRow {
  key: string;
  label: ReactNode;
  /** In the order of the runs. */
  cells: ReactNode[];
}

interface RunsTableProps {
  label: string;
  runs: DrawnRun[];
  rows: RunsRow[];
  /** Beside a run's name. */
  actionsOf?(run: DrawnRun, at: number): ReactNode;
}

const FIRST = "sticky left-0 z-[1] w-32 bg-surface py-1.5 pr-2 pl-4 text-left align-top font-normal sm:w-56";

/** A column for each run, the reference first. Every such table has the same widths, so that a page's columns line up. */
export function RunsTable({ label, runs, rows, actionsOf }: RunsTableProps): ReactNode {
  return (
    <section aria-label={`${label} table`} tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table
        aria-label={label}
        className="w-full table-fixed border-collapse [overflow-wrap:anywhere]"
        style={{ minWidth: `${8 + 7 * runs.length}rem` }}
      >
        <thead>
          <tr>
            <td className={FIRST} />
            {runs.map((run, at) => (
              <th
                key={run.id}
                scope="col"
                className={clsx("px-2 py-2 text-left align-top", at === 0 && "bg-raised/50")}
              >
                <span className="flex items-start gap-1.5 font-medium">
                  <span className="mt-0.5">
                    <RunMarker run={run} />
                  </span>
                  <Link href={runLink(run.id)} className="min-w-0 hover:text-accent hover:underline">
                    {run.name}
                  </Link>
                </span>
                {actionsOf?.(run, at)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ key, label: name, cells }) => (
            <tr key={key} className="border-t hover:bg-raised/50">
              <th scope="row" className={FIRST}>
                {name}
              </th>
              {runs.map(({ id }, at) => (
                <td key={id} className={clsx("px-2 py-1.5 align-top tabular-nums", at === 0 && "bg-raised/50")}>
                  {cells[at]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
