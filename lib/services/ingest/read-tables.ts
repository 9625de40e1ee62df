/** Tables are read after an upload's other files, since a `run.json` may map them, and they may only sum those up. */
import { sortBy } from "es-toolkit";
import { Measurements, rowsRepeating } from "@/lib/analysis/ingest/summary-tables";
import type { Load, ReadFile } from "@/lib/domain/ingest/evidence";
import type { ColumnMapping, FoundTable, TableMapping } from "@/lib/domain/ingest/table";
import type { Source } from "@/lib/formats/format";
import { isTableName, mayBeTable, readTable, type Table } from "@/lib/formats/table/table";
import { plural } from "@/lib/util/display";
import { matchesGlob } from "@/lib/util/glob";
import { baseName, depthOf, folderOf, isWithin } from "@/lib/util/paths";

const MOST_LISTED = 100;
/** Beside a tool's results, such a table is what they are held against. */
const REFERENCE_NAME = /baseline|reference|expected|threshold|target|golden|previous|history/i;
const HOW_TO_READ = 'post it by itself, or list it under "tables" in a run.json';

interface Found extends Table {
  file: ReadFile;
  /** Whether a `run.json` names it. */
  listed: boolean;
}

const isFor = (path: string, manifest: ReadFile, { file }: TableMapping): boolean =>
  isWithin(path, folderOf(manifest.name)) && (`/${path}`.endsWith(`/${file}`) || matchesGlob(path, file));

/** The nearest `run.json` comes first, and so has the say on a column. */
function mappingFor(path: string, manifests: ReadFile[]): ColumnMapping[] | undefined {
  const own = manifests.flatMap(
    (each) => each.evidence.tableMappings?.filter((table) => isFor(path, each, table)) ?? [],
  );
  return own.length > 0 ? own.flatMap(({ columns }) => columns) : undefined;
}

const isUntaken = ({ name, format }: ReadFile): boolean => format === null || (format === "log" && isTableName(name));
const rowsOf = ({ evidence }: Table): Load[] =>
  evidence?.loads ?? evidence?.history?.flatMap(({ load, fields }) => (load ? [{ ...load, fields }] : [])) ?? [];
const loadsOf = ({ evidence }: ReadFile): Load[] => [
  ...(evidence.loads ?? []),
  ...(evidence.tests ?? []).flatMap(({ captured }) => captured?.loads ?? []),
  ...(evidence.manifest?.load ? [evidence.manifest.load] : []),
  ...rowsOf({ evidence, columns: [], note: null }).filter(() => evidence.history),
];

function without(table: Found, rows: Set<Load>): Found {
  const loads = table.evidence?.loads?.filter((row) => !rows.has(row));
  return loads ? { ...table, evidence: { ...table.evidence, loads } } : table;
}

/** Null for a table with rows of its own to give. Otherwise what is to be said of it, which may be nothing. */
function asSummary(table: Found, repeating: Set<Load>, tools: Measurements): string | null {
  const rows = rowsOf(table);
  if (rows.length > 0 && repeating.size === rows.length) return "";
  if (table.listed) return null;
  if (table.evidence?.damage) return `It was not read, since ${table.evidence.damage}.`;
  if (repeating.size > 0)
    return `It sums up other files, so it gives no runs. To read the ${plural(rows.length - repeating.size, "row")} that none of them has, ${HOW_TO_READ}.`;
  const namesLoads = rows.some(({ fields }) => fields.concurrency ?? fields.requestRate);
  const isOwn =
    namesLoads && rows.some((row) => tools.canCheck(row)) && !REFERENCE_NAME.test(baseName(table.file.name));
  return isOwn
    ? null
    : `It stands beside a tool's results, so it gives no runs. If its rows are other runs, ${HOW_TO_READ}.`;
}

function withEvidence(file: ReadFile, format: string, evidence: ReadFile["evidence"]): ReadFile {
  const { unread: _unread, ...kept } = file.evidence;
  return { ...file, format, evidence: { ...kept, ...evidence } };
}

function unmatchedWarnings(manifest: ReadFile, found: Found[]): string[] {
  return (manifest.evidence.tableMappings ?? [])
    .filter((table) => !found.some(({ file }) => isFor(file.name, manifest, table)))
    .map(({ file }) => `${manifest.name}: "tables" names ${file}, and no table at or below its folder has that name.`);
}

/** `earlier` is set for files that come late to a run, and has those of its post. */
export async function withTables(
  files: ReadFile[],
  open: (index: number) => Promise<Source | null>,
  earlier?: ReadFile[],
): Promise<{ files: ReadFile[]; tables: FoundTable[] }> {
  const all = [...files, ...(earlier ?? [])];
  const manifests = sortBy(
    all.filter(({ evidence }) => evidence.tableMappings),
    [({ name }) => -depthOf(name)],
  );
  const found: Found[] = [];
  for (const [index, file] of files.entries()) {
    if (!isUntaken(file)) continue;
    const mapping = mappingFor(file.name, manifests);
    const source = mapping || mayBeTable(file.name) ? await open(index) : null;
    const table = source && (await readTable(source, mapping));
    if (table && (table.evidence || mapping || isTableName(file.name)))
      found.push({ ...table, file, listed: Boolean(mapping) });
  }
  if (found.length === 0 && manifests.length === 0) return { files, tables: [] };

  const ofTools = all.flatMap(loadsOf);
  const tools = new Measurements(ofTools);
  const taken: Load[] = [];
  const changed = new Map<ReadFile, ReadFile>();
  const listing = new Map<ReadFile, FoundTable>();
  // Of two tables with the same rows, the one that gathers more has the columns that tell them apart.
  for (const table of sortBy(found, [
    (each) => -rowsOf(each).length,
    ({ columns }) => -columns.length,
    ({ file }) => file.name,
  ])) {
    const { file, columns, evidence } = table;
    const list = (state: FoundTable["state"], note: string | null): unknown =>
      listing.set(file, { file: file.name, state, note: note || null, columns });
    const rows = rowsOf(table);
    const ofTables = new Measurements(taken);
    const copied = rows.filter((row) => ofTables.has(row));
    const repeating = new Set([...rowsRepeating(rows, tools), ...copied]);
    const isCopy = rows.length > 0 && (copied.length === rows.length || rows.every((row) => ofTables.averagesTo(row)));
    const summary = !evidence ? null : isCopy ? "" : ofTools.length > 0 ? asSummary(table, repeating, tools) : null;
    if (summary !== null) {
      changed.set(file, withEvidence(file, "table-summary", { warnings: summary ? [summary] : [] }));
      list("summary", summary);
    } else if (!evidence) list("unread", table.note);
    // A run has one load.
    else if (earlier && (rows.length > 1 || evidence.history)) list("unread", null);
    else {
      const own = without(table, repeating);
      changed.set(file, withEvidence(file, "table", own.evidence ?? {}));
      for (const row of rowsOf(own)) taken.push(row);
      list("read", table.note);
    }
  }
  for (const manifest of manifests) {
    const warnings = [...(manifest.evidence.warnings ?? []), ...unmatchedWarnings(manifest, found)];
    changed.set(manifest, { ...manifest, evidence: { ...manifest.evidence, warnings } });
  }
  return {
    files: files.map((file) => changed.get(file) ?? file),
    tables: found.flatMap(({ file }) => listing.get(file) ?? []).slice(0, MOST_LISTED),
  };
}
