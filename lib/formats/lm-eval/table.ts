import type { ScoreSet } from "@/lib/domain/ingest/evidence";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import type { Score } from "@/lib/domain/runs/run";
import type { Line, Scanner } from "@/lib/formats/format";
import { printedNumber } from "@/lib/formats/text/numbers";
import { known } from "@/lib/util/collections";
import { clip } from "@/lib/util/text";
import { modelInArguments } from "./model";
import { isBounded, LOWER_IS_BETTER, provesPercentScale, toFractions } from "./scale";

const HEADER = /\|\s*(?:Tasks?|Groups)\s*\|\s*Version\s*\|/;
const ARGUMENTS = /\blimit: (None|[\d.e-]+), .*num_fewshot: /;
const PERCENT_NOTICE = /range 0~100/;
const PART_OF_A_ROW = /^[^|]{0,60}\|[^|]*(?:\|[^|]*){2,}$|^\s*\|/;
/** A progress bar, or a logger that puts bars between its fields. */
const OTHER_BARS = /\d%\||\| ?(?:DEBUG|INFO|WARNING|ERROR) *\|/;
const MOST_SCORES = 20_000;
/** Another process may write a few lines into the middle of a table. */
const MOST_STRAY_LINES = 3;

interface Table {
  line: number;
  columns: string[];
  scores: Score[];
  /** A task's first row names it. The rows under it leave the cell empty. */
  current: { task: string; member: boolean } | null;
  members: Set<string>;
  strayLines: number;
  percent: boolean;
  argumentLine: string;
}

/** The last cells of a line, since a prefix before the table can hold bars of its own. */
function lastCells(text: string, count: number): string[] | null {
  const cells = text.trimEnd().split("|");
  return cells.length >= count + 2 && !/\w/.test(cells.at(-1) ?? "")
    ? cells.slice(-count - 1, -1).map((cell) => cell.trim())
    : null;
}

function addRow(table: Table, cells: string[]): void {
  const cell = (name: string): string => cells[table.columns.indexOf(name)] ?? "";
  if (cells.every((text) => /^:?-*:?$/.test(text))) return;
  if (cells[0]) table.current = { task: clip(cells[0].replace(/^-\s*/, ""), 200), member: cells[0].startsWith("-") };
  const metric = clip(cell("metric"), 200);
  if (!table.current || !metric || table.scores.length >= MOST_SCORES) return;
  const lower = cells.includes("↓") || (!cells.includes("↑") && LOWER_IS_BETTER.test(metric));
  const value = printedNumber(cell("value")) ?? null;
  if (table.current.member) table.members.add(table.current.task);
  table.scores.push({
    task: table.current.task,
    filter: clip(cell("filter"), 200) || null,
    metric,
    value,
    stderr: printedNumber(cell("stderr")) ?? null,
    samples: null,
    ...known({ shots: printedNumber(cell("n-shot")), lowerIsBetter: lower || undefined }),
  });
}

function toScoreSet(table: Table, allPercent: boolean): ScoreSet {
  const limit = Number(ARGUMENTS.exec(table.argumentLine)?.[1]) || undefined;
  let group = table.scores.find(({ task }) => !table.members.has(task))?.task;
  const scores = table.scores.map((score) => {
    if (!table.members.has(score.task)) group = score.task;
    return { ...score, ...known({ limit, group: table.members.has(score.task) ? group : undefined }) };
  });
  return {
    source: "table",
    fields: plausibleFields({ model: modelInArguments(table.argumentLine) }),
    scores: toFractions(scores, allPercent),
  };
}

export function lmEvalTable(): Scanner {
  const tables: Table[] = [];
  let table: Table | null = null;
  let [argumentLine, noticeLine] = ["", Number.NEGATIVE_INFINITY];
  let damage: string | undefined;

  function open(text: string, line: number, header: RegExpExecArray): void {
    const columns = text
      .slice(header.index + 1)
      .split("|")
      .slice(0, -1)
      .map((cell) => cell.trim().toLowerCase());
    const previous = tables.at(-1);
    const repeatsGroups = columns[0] === "groups" && previous !== undefined;
    table = {
      line,
      columns,
      scores: [],
      current: null,
      members: new Set(),
      strayLines: 0,
      percent: line - noticeLine <= 5,
      argumentLine,
    };
    argumentLine = "";
    if (!columns.includes("metric") || !columns.includes("value")) table = null;
    // The Groups table repeats rows of the one above it, so it is read past and not kept.
    else if (!repeatsGroups) tables.push(table);
  }

  function line({ text, number }: Line): void {
    const header = HEADER.exec(text);
    if (header) return open(text, number, header);
    if (ARGUMENTS.test(text)) argumentLine = text;
    if (PERCENT_NOTICE.test(text)) noticeLine = number;
    if (!table) return;
    const cells = lastCells(text, table.columns.length);
    if (cells) {
      addRow(table, cells);
      table.strayLines = 0;
    } else if (table.strayLines === 0 && PART_OF_A_ROW.test(text) && !OTHER_BARS.test(text))
      damage ??= `the table row at line ${number} is cut short`;
    else if (++table.strayLines > MOST_STRAY_LINES) table = null;
  }

  return {
    triggers: ["|Version", " Version", "num_fewshot: ", "range 0~100"],
    busy: () => table !== null,
    line,
    finish() {
      if (tables.length === 0) return null;
      const filled = tables.filter(({ scores }) => scores.length > 0);
      if (filled.length === 0) damage ??= `the table at line ${tables[0]?.line} has no rows`;
      const proven = filled.filter((each) => each.percent || provesPercentScale(each.scores));
      // A table of scores under 1% proves nothing itself. It follows a file whose other tables all prove 0–100.
      const mostlyPercent = proven.length > filled.length / 2;
      const twoDecimals = (each: Table): boolean =>
        each.scores.every(({ value }) => value === null || Number(value.toFixed(2)) === value);
      const allPercent = (each: Table): boolean =>
        each.percent || (!proven.includes(each) && mostlyPercent && twoDecimals(each));
      const percent = filled.filter((each) => proven.includes(each) || allPercent(each));
      const rescaled = percent.filter(({ scores }) => scores.some(({ metric }) => isBounded(metric)));
      const warnings =
        rescaled.length > 0
          ? [
              `The table at line ${rescaled[0]?.line} has scores on a 0–100 scale. Those of bounded metrics, such as accuracy, were rescaled to 0–1.`,
            ]
          : [];
      return {
        format: "lm-eval-table",
        scoreSets: filled.map((each) => toScoreSet(each, allPercent(each))),
        warnings,
        damage,
      };
    },
  };
}
