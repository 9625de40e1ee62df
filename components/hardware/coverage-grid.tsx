import clsx from "clsx";
import { partition } from "es-toolkit";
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
import { VERDICTS } from "@/lib/domain/runs/verdicts";
import { isPresent } from "@/lib/util/collections";
import { formatDate, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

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

type Cell = NonNullable<Grid["rows"][number]["cells"][number]>;

function RunMark({ cell, children }: { cell: Cell; children?: ReactNode }): ReactNode {
  const said = `${VERDICT_LOOKS[cell.verdict].label}${cell.cutDown ? ", shortened" : ""} on ${formatDate(cell.startedAt)}${cell.cases > 1 ? `, the worst of ${plural(cell.cases, "case")}` : ""}`;
  return (
    <Link href={runLink(cell.runId)} title={said} className="relative block hover:opacity-70">
      {children}
      <Mark {...cell} />
      <span className="sr-only">{said}</span>
    </Link>
  );
}

interface Ran {
  name: string;
  /** One for each concurrency, and null where it never ran. */
  cells: (Cell | null)[];
}

const NAME = "sticky left-0 z-[1] bg-surface pr-3 text-left font-normal";

function Aligned({ ran, concurrencies }: { ran: Ran[]; concurrencies: number[] }): ReactNode {
  return (
    <table className="border-separate border-spacing-0.5">
      <thead className="text-[11px] text-muted">
        <tr>
          <th scope="col" className={NAME}>
            Concurrency
          </th>
          {concurrencies.map((concurrency) => (
            <th key={concurrency} scope="col" className="min-w-8 px-1 font-normal tabular-nums">
              {concurrency}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {ran.map(({ name, cells }) => (
          <tr key={name}>
            <th scope="row" className={NAME}>
              <HardwareName name={name} />
            </th>
            {cells.map((cell, at) => (
              <td key={concurrencies[at]} className="p-0">
                {cell ? <RunMark cell={cell} /> : NEVER}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** For hardware that was swept over different concurrencies, which would leave a grid mostly empty. */
function Packed({ ran, concurrencies }: { ran: Ran[]; concurrencies: number[] }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-2">
      {ran.map(({ name, cells }) => (
        <div key={name} className="contents">
          <dt className="pt-[22px]">
            <HardwareName name={name} />
          </dt>
          <dd className="flex flex-wrap gap-0.5">
            {cells.map(
              (cell, at) =>
                cell && (
                  <RunMark key={concurrencies[at]} cell={cell}>
                    <span className="block min-w-8 px-1 text-center text-[11px] text-muted tabular-nums">
                      {concurrencies[at]}
                    </span>
                  </RunMark>
                ),
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Of one model. */
export function CoverageGrid({ grid: { rows, hardware } }: { grid: Grid }): ReactNode {
  const [ran, never] = partition(
    hardware.map((name, column) => ({ name, cells: rows.map(({ cells }) => cells[column] ?? null) })),
    ({ cells }) => cells.some(isPresent),
  );
  const cells = ran.flatMap((each) => each.cells);
  const filled = cells.filter(isPresent);
  if (filled.length < 2) return null;
  const Layout = filled.length * 2 > cells.length ? Aligned : Packed;
  const neverOn = never.length > 0 ? ` It has never run on ${listInWords(never.map(({ name }) => name))}.` : "";
  return (
    <Card
      title="Where it has run"
      note={`The latest run at each concurrency, or the worst of several cases.${neverOn}`}
    >
      <section
        aria-label="Latest runs by concurrency"
        tabIndex={0}
        className="relative mb-4 max-w-full overflow-x-auto"
      >
        <Layout ran={ran} concurrencies={rows.map(({ concurrency }) => concurrency)} />
      </section>
      <Legend>
        {VERDICTS.filter((verdict) => filled.some((cell) => cell.verdict === verdict)).map((verdict) => (
          <Key key={verdict} sample={<Mark verdict={verdict} />}>
            {VERDICT_LOOKS[verdict].label}
          </Key>
        ))}
        {filled.some(({ cutDown }) => cutDown) && <Key sample={<Mark verdict="pass" cutDown />}>Shortened</Key>}
        {Layout === Aligned && filled.length < cells.length && (
          <Key
            sample={
              <span aria-hidden className="relative">
                {NEVER}
              </span>
            }
          >
            Never run
          </Key>
        )}
      </Legend>
    </Card>
  );
}
