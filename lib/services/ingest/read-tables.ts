/** Tables are read after an upload's other files, since a `run.json` may map them, and they may only sum those up. */
import { sortBy } from "es-toolkit";
import { Measurements, weighTable } from "@/lib/analysis/ingest/summary-tables";
import type { Evidence, Load, ReadFile } from "@/lib/domain/ingest/evidence";
import type { ColumnMapping, FoundTable, TableMapping } from "@/lib/domain/ingest/table";
import type { Source } from "@/lib/formats/format";
import { isTableName, mayBeTable, readTable, type Table } from "@/lib/formats/table/table";
import { known } from "@/lib/util/collections";
import { matchesGlob } from "@/lib/util/glob";
import { depthOf, folderOf, isWithin } from "@/lib/util/paths";

const MOST_LISTED = 100;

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
const linesOf = ({ history = [] }: Evidence): Load[] =>
  history.flatMap(({ load, fields }) => (load ? [{ ...load, fields }] : []));
const rowsOf = ({ evidence = {} }: Table): Load[] => evidence.loads ?? linesOf(evidence);
const loadsOf = ({ evidence }: ReadFile): Load[] => [
  ...(evidence.loads ?? []),
  ...(evidence.tests ?? []).flatMap(({ captured }) => captured?.loads ?? []),
  ...(evidence.manifest?.load ? [evidence.manifest.load] : []),
  ...linesOf(evidence),
];

function withEvidence(file: ReadFile, format: string, evidence: Evidence): ReadFile {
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

  const tools = new Measurements(all.flatMap(loadsOf));
  const taken: Load[] = [];
  const changed = new Map<ReadFile, ReadFile>();
  const listing = new Map<ReadFile, FoundTable>();
  // Of two tables with the same rows, the one that gathers more has the columns that tell them apart.
  for (const table of sortBy(found, [
    (each) => -rowsOf(each).length,
    ({ columns }) => -columns.length,
    ({ file }) => file.name,
  ])) {
    const { file, columns, evidence, listed } = table;
    const list = (state: FoundTable["state"], note: string | null): unknown =>
      listing.set(file, { file: file.name, state, note, columns });
    const rows = rowsOf(table);
    const weighed =
      evidence &&
      weighTable({ path: file.name, rows, damage: evidence.damage, listed }, tools, new Measurements(taken));
    if (weighed?.summary) {
      changed.set(file, withEvidence(file, "table-summary", { warnings: weighed.warning ? [weighed.warning] : [] }));
      list("summary", weighed.warning);
    } else if (!weighed) list("unread", table.note);
    // A run has one load.
    else if (earlier && (rows.length > 1 || evidence.history)) list("unread", null);
    else {
      const loads = evidence.loads?.filter((row) => !weighed.copies.has(row));
      changed.set(file, withEvidence(file, "table", { ...evidence, ...known({ loads }) }));
      for (const row of loads ?? rows) taken.push(row);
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
