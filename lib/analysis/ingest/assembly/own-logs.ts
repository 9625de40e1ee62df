/** A log beside several loads is of them all, unless each load has a log that is named for it. */
import type { ReadFile } from "@/lib/domain/ingest/evidence";
import { isPresent } from "@/lib/util/collections";
import { baseName } from "@/lib/util/paths";
import { fieldsFromFolder } from "./folder-name";
import type { Point } from "./point";

const concurrencyOf = (point: Point): number | undefined =>
  point.loads.map(({ fields }) => fields.concurrency).find(isPresent);
const namedConcurrency = ({ name }: ReadFile): number | undefined =>
  fieldsFromFolder(name.replace(/\.\w+$/, "")).concurrency;

/** `server_conc16.log` is that load's alone if each other load has such a log too. Otherwise it may be a whole sweep's. */
function ofNamedConcurrency(file: ReadFile, points: Point[], files: ReadFile[]): Point[] {
  const named = file.evidence.log && points.length > 1 ? namedConcurrency(file) : undefined;
  if (named === undefined) return points;
  const pattern = (name: string): string => name.replace(/\d+/g, "#");
  const logged = files.filter(({ name }) => pattern(name) === pattern(file.name)).map(namedConcurrency);
  const own = points.filter((point) => concurrencyOf(point) === named);
  const eachHasOne = points.every((point) => concurrencyOf(point) && logged.includes(concurrencyOf(point)));
  return own.length > 0 && eachHasOne ? own : points;
}

const stemOf = (path: string): string => baseName(path).replace(/\.\w+$/, "");

/** What a server's log is named for. A bare number is none, since `server_2.log` may be the second of two replicas. */
function subjectOf({ name, evidence: { log } }: ReadFile): string | null {
  const subject = stemOf(name).replace(/^server[-_.]|[-_.]server$/i, "");
  return log?.source === "server" && !log.role && /[a-z]/i.test(subject) ? subject : null;
}

/** `tp4_c8.json` begins with `tp4` and with `tp4_c8`. */
function beginningsOf({ loads }: Point): string[] {
  const stem = stemOf(loads[0]?.path ?? "");
  return [...[...stem.matchAll(/[-_]/g)].map(({ index }) => stem.slice(0, index)), stem];
}

/** Narrows the runs that a file lies beside to those that it is of. */
export function logOwners(files: ReadFile[]): (file: ReadFile, points: Point[]) => Point[] {
  const subjects = new Set(files.map(subjectOf));
  return (file, points) => {
    const subject = points.length > 1 ? subjectOf(file) : null;
    const own = subject ? points.filter((point) => beginningsOf(point).includes(subject)) : [];
    const eachHasOne =
      own.length > 0 && points.every((point) => beginningsOf(point).some((name) => subjects.has(name)));
    return ofNamedConcurrency(file, eachHasOne ? own : points, files);
  };
}
