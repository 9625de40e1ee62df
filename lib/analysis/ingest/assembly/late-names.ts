/** Findings, logs and the viewer point at a file by its name, so no two files of a run may share one. */
import type { Evidence, ReadFile } from "@/lib/domain/ingest/evidence";
import { baseName } from "@/lib/util/paths";
import { canonicalJson } from "@/lib/util/text";
import type { Point } from "./point";

const NUMBER = / \(\d+\)(?=(?:\.[^./]*)?$)/;

const isUnread = ({ bytes, evidence }: ReadFile): boolean =>
  bytes === 0 || evidence.damage !== undefined || (evidence.log !== undefined && evidence.log.state !== "read");

/** Two workers can write the same bytes, and then each has a log. */
function isCopy(file: ReadFile, other: ReadFile): boolean {
  const [worker, its] = [file, other].map(({ evidence }) => evidence.log?.worker);
  const isNamedAlike = baseName(file.name).replace(NUMBER, "") === baseName(other.name).replace(NUMBER, "");
  return file.sha256 === other.sha256 && isNamedAlike && (!worker || worker === its);
}

const errorsIn = ({ loads = [] }: Evidence): number =>
  Math.max(0, ...loads.map(({ counts }) => (counts?.errored ?? 0) + (counts?.unsplit ?? 0)));
const scoresIn = ({ scoreSets = [] }: Evidence): string[] =>
  scoreSets.flatMap(({ scores }) => scores.map(({ task, filter, value }) => canonicalJson([task, filter, value])));

/** Of an archive or an empty file, the format was only a guess from its name. Only results stand in for results. */
function isSameKind(file: ReadFile, old: ReadFile, loads: Point["loads"]): boolean {
  const [now, was] = [file.evidence, old.evidence];
  if (now.damage) return file.format === old.format;
  const holdsResults = Boolean(now.loads?.length || now.scoreSets?.length || now.tests?.length || now.manifest);
  if (was.unread || loads.some(({ path }) => path === old.name)) return holdsResults;
  if (file.format === null) return false;
  if (file.format === old.format) return true;
  if (isUnread(file)) return false;
  if (old.format === "archive" || (was.log && !was.damage && now.log)) return true;
  return was.log?.source !== "server" && holdsResults;
}

/** It must still show whatever bad news could be read from the damaged one. */
function canStandIn(file: ReadFile, old: ReadFile, loads: Point["loads"]): boolean {
  const [now, was] = [file.evidence, old.evidence];
  if (!isUnread(old) || was.log?.events.length || !isSameKind(file, old, loads)) return false;
  const scores = new Set(scoresIn(now));
  return errorsIn(now) >= errorsIn(was) && scoresIn(was).every((score) => scores.has(score));
}

/** curl sends only a base name, which is enough where one file has it. */
function namesakeOf(file: ReadFile, files: ReadFile[]): ReadFile | undefined {
  const below = files.filter(({ name }) => name.endsWith(`/${file.name}`));
  return files.find(({ name }) => name === file.name) ?? (below.length === 1 ? below[0] : undefined);
}

/** A folder such as `gen/` says whose log it is, and the late one came without it. */
function inPlaceOf(old: ReadFile, file: ReadFile): ReadFile {
  const [was, log] = [old.evidence.log, file.evidence.log];
  const owner = was?.role ? { role: was.role, worker: was.worker, source: was.source } : {};
  return { ...file, name: old.name, evidence: log ? { ...file.evidence, log: { ...log, ...owner } } : file.evidence };
}

/** `server (2).log`, as within one upload. The file was read under its own name, so it keeps its role. */
function withFreeName(file: ReadFile, taken: Set<string>): ReadFile {
  let name = file.name;
  for (let number = 2; taken.has(name); number++) name = file.name.replace(/(\.[^./]*)?$/, ` (${number})$1`);
  return { ...file, name };
}

/** The late files that are new to a run, under their names in it, and the unread files that they stand in for. */
export function nameLateFiles(
  late: ReadFile[],
  { files: own, loads }: Point,
): { added: ReadFile[]; replaced: ReadFile[] } {
  const [added, replaced]: [ReadFile[], ReadFile[]] = [[], []];
  const taken = new Set(own.map(({ name }) => name));
  for (const file of late) {
    const old = namesakeOf(file, own);
    const standsIn = old !== undefined && !replaced.includes(old) && canStandIn(file, old, loads);
    if (!standsIn && own.some((other) => isCopy(file, other))) continue;
    const named = standsIn ? inPlaceOf(old, file) : withFreeName(file, taken);
    if (standsIn) replaced.push(old);
    taken.add(named.name);
    added.push(named);
  }
  return { added, replaced };
}
