/** The `run.json` that carries the Upload page's mappings, so that a reparse or a later `push` reads the same runs. */
import { uniq } from "es-toolkit";
import { fieldsFromNames } from "@/lib/domain/ingest/path-names";
import type { ColumnMapping, TableMapping } from "@/lib/domain/ingest/table";
import { dimensionOf, valueIn } from "@/lib/domain/runs/dimensions";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { known } from "@/lib/util/collections";
import { folderOf, foldersUpFrom, isWithin, joinPath } from "@/lib/util/paths";
import { isRecord } from "@/lib/util/text";
import type { ChosenFile } from "./upload";

/** By each table's path in the upload. An empty list asks for a table to be read as it is. */
export type Mappings = ReadonlyMap<string, ColumnMapping[]>;

/** The folder that was dropped, which is the one that `push` would be given. */
export function topFolder(files: ChosenFile[]): string {
  const above = foldersUpFrom(folderOf(files[0]?.path ?? "")).at(-2) ?? "";
  return files.every(({ path }) => isWithin(path, above)) ? above : "";
}

async function contentOf({ file, path }: ChosenFile): Promise<Record<string, unknown>> {
  const content: unknown = await file
    .text()
    .then(JSON.parse)
    .catch(() => null);
  if (isRecord(content)) return content;
  throw new Error(`${path} is not a JSON object, so the mapping cannot be added to it. Correct or remove it.`);
}

/** The folder's own `run.json`, if it has one, with these mappings before its own and these fields over its own. */
export async function runJsonFor(files: ChosenFile[], mappings: Mappings, fields: object = {}): Promise<ChosenFile> {
  const top = topFolder(files);
  const path = joinPath(top, "run.json");
  const own = files.find((each) => each.path === path);
  const before = own ? await contentOf(own) : {};
  const added = [...mappings].map(
    ([file, columns]): TableMapping => ({ file: top ? file.slice(top.length + 1) : file, columns }),
  );
  const tables = [...added, ...(Array.isArray(before.tables) ? before.tables : [])];
  const content = { ...before, ...fields, tables: tables.length > 0 ? tables : undefined };
  return { path, file: new File([`${JSON.stringify(content, null, 2)}\n`], "run.json", { type: "application/json" }) };
}

/**
 * The page's fields as a `run.json` in the dropped folder has them. `push` sends paths from inside that folder, so its
 * name leaves the pattern, and what the name told the runs is written out.
 */
export function fieldsToSave(files: ChosenFile[], fields: Partial<Record<string, string>>, runs: JudgedRun[]): object {
  const top = topFolder(files);
  const inName = CASE_FIELDS.filter((name) => name in fieldsFromNames(top));
  const shared = inName.flatMap((name) => {
    const [value = null, ...others] = uniq(runs.map((run) => run[name]));
    return value === null || others.length > 0 ? [] : [[name, value]];
  });
  const [first = "", ...below] = fields.pathPattern?.split("/") ?? [];
  const patternNamesTop = top !== "" && below.length > 0 && first !== "**";
  const rest = below.join("/");
  const pathPattern = patternNamesTop ? (rest.includes("{") ? rest : undefined) : fields.pathPattern;
  const inPattern = patternNamesTop ? [...first.matchAll(/\{([^{}]+)\}/g)].map(([, key = ""]) => dimensionOf(key)) : [];
  const named = inPattern.flatMap((each) => (each && runs[0] ? [[each.key, valueIn(runs[0], each)]] : []));
  return known({ ...Object.fromEntries([...shared, ...named]), ...fields, pathPattern });
}

/** `some` are the files to send, which for a preview are not all. */
export async function withMappings(some: ChosenFile[], all: ChosenFile[], mappings: Mappings): Promise<ChosenFile[]> {
  if (mappings.size === 0) return some;
  const manifest = await runJsonFor(all, mappings);
  return [...some.filter(({ path }) => path !== manifest.path), manifest];
}
