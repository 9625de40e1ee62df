import { sumBy } from "es-toolkit";
import type { Counts, Load } from "@/lib/domain/ingest/evidence";
import type { ErrorGroup } from "@/lib/domain/runs/run";
import type { Line, Scanner } from "@/lib/formats/format";
import { withoutPrefix } from "@/lib/formats/text/line-prefix";
import { printedNumber } from "@/lib/formats/text/numbers";
import { readCommand } from "./config";
import { errorGroup, splitFailures } from "./failures";
import { type MetricRow, metricsFromRows, rowFromLabel, scalarOf } from "./metric-names";

const TITLE = /NVIDIA (AIPerf|GenAI-Perf) \| (Error Summary|LLM Metrics)\s*$/;
/** Each also as its UTF-8 bytes read in code page 437 or 1252, which is how PowerShell saves a program's output. */
const UPRIGHT = /[│┃]|Γö[éâ]|â”[‚ƒ]/;
const BOTTOM_CORNER = /^\s*(?:[└╰┗]|Γöö|â””)/;
const MOST_ROWS = 5000;

interface Table {
  title: string;
  line: number;
  rows: string[][];
}

interface Report {
  genaiPerf: boolean;
  rows: MetricRow[];
  errors: ErrorGroup[] | null;
  command: string;
}

/** Box drawing, or what is left of it in ASCII or after a change of code page. */
function cellsOf(text: string): string[] | null {
  const line = text.trim();
  const border = UPRIGHT.test(line) ? UPRIGHT : line.startsWith("?") ? /\?/ : /\|/;
  const cells = line.split(border).slice(1, -1);
  return cells.some((cell) => /[A-Za-z0-9]/.test(cell)) ? cells.map((cell) => cell.trim()) : null;
}

/** A long name or message wraps onto rows whose number cells are empty. */
function unwrap(rows: string[][], numberColumn: number): string[][] {
  const whole: string[][] = [];
  for (const row of rows) {
    const above = whole.at(-1);
    if (row.at(numberColumn) || !above) whole.push(row);
    else whole[whole.length - 1] = above.map((cell, column) => `${cell} ${row[column] ?? ""}`.trim());
  }
  return whole;
}

function metricRows([header = [], ...body]: string[][]): MetricRow[] {
  return unwrap(body, 1).map(([label = "", ...cells]) => {
    const stats = cells.flatMap((cell, column): [string, number][] => {
      const value = printedNumber(cell);
      return value === undefined ? [] : [[header[column + 1] ?? "", value]];
    });
    return rowFromLabel(label, new Map(stats));
  });
}

function errorRows([, ...body]: string[][]): ErrorGroup[] {
  return unwrap(body, -1).map((row) =>
    errorGroup(printedNumber(row[0]), row[1], row.slice(2, -1).join("|"), printedNumber(row.at(-1)) ?? 0),
  );
}

function toLoad({ genaiPerf, rows, errors, command }: Report): Load {
  const config = command ? readCommand(command) : null;
  const metrics = metricsFromRows(rows);
  const ok = scalarOf(rows, "request_count") ?? (rows.length === 0 ? 0 : undefined);
  const completed = scalarOf(rows, "completed_requests_(success_+_error)");
  // The metrics table has no error count. With no error table either, only successes are known.
  const failed = errors
    ? sumBy(errors, ({ count }) => count)
    : completed === undefined || ok === undefined
      ? undefined
      : Math.max(0, completed - ok);
  const failures = failed === undefined || genaiPerf ? null : splitFailures(failed, errors ?? [], config?.cancels);
  const counts: Counts | null =
    ok === undefined || !Number.isInteger(ok) ? null : { ok, cancelled: null, errored: null, ...failures?.counts };
  return {
    tool: "aiperf",
    source: "console",
    fields: config?.fields ?? {},
    metrics,
    counts,
    errors: failures?.errors,
    cancels: config?.cancels,
    timing: config?.timing,
  };
}

export function aiperfConsole(): Scanner {
  const reports: Report[] = [];
  let table: Table | null = null;
  let genaiPerf = false;
  let errors: ErrorGroup[] | null = null;
  let commandOf: Report | null = null;
  let damage: string | undefined;

  function closeTable(complete: boolean): void {
    if (!table) return;
    const { title, line, rows } = table;
    table = null;
    if (rows.length === 0) return;
    if (!complete) damage ??= `the ${title} table at line ${line} is cut short`;
    else if (rows.some((row) => row.some((cell) => cell.endsWith("…"))) && title === "LLM Metrics")
      damage ??= `the table at line ${line} was printed too narrow, and has cells cut off; post the JSON or CSV`;
    else if (title === "Error Summary") errors = errorRows(rows);
    else {
      reports.push({ genaiPerf, rows: metricRows(rows), errors, command: "" });
      errors = null;
    }
  }

  function line({ text: raw, number }: Line): void {
    const text = withoutPrefix(raw);
    const title = TITLE.exec(text);
    const last = reports.at(-1);
    if (title) {
      closeTable(false);
      [table, genaiPerf, commandOf] = [{ title: title[2] ?? "", line: number, rows: [] }, title[1] !== "AIPerf", null];
    } else if (table) {
      const cells = cellsOf(text);
      const plainBorder = /^\s*(?:\+[-+]+\+|\?{8,})\s*$/.test(text);
      if (cells && table.rows.length < MOST_ROWS) table.rows.push(cells);
      else if (BOTTOM_CORNER.test(text) || (plainBorder && table.rows.length > 1)) closeTable(true);
      else if (number - table.line > table.rows.length + 20) closeTable(false);
    } else if (text.includes("CLI Command:") && last && !last.command) {
      [commandOf, last.command] = [last, text];
    } else if (
      commandOf &&
      text.trim() &&
      !/^\s*(?:Benchmark Duration|\w+ Export|Log File)/.test(text) &&
      commandOf.command.length < 20_000
    ) {
      commandOf.command += ` ${text}`;
    } else commandOf = null;
  }

  return {
    triggers: ["NVIDIA AIPerf |", "NVIDIA GenAI-Perf |", "CLI Command:"],
    busy: () => table !== null || commandOf !== null,
    line,
    finish() {
      closeTable(false);
      // From 0.10 a run in which everything failed prints its errors and no metrics.
      if (errors && !damage) reports.push({ genaiPerf, rows: [], errors, command: "" });
      return reports.length > 0 || damage ? { format: "aiperf-console", loads: reports.map(toLoad), damage } : null;
    },
  };
}
