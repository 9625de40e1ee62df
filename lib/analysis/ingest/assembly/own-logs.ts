/** A log beside several loads is of them all, unless each load has a log that is named for it. */

import { memoize } from "es-toolkit";
import type { ReadFile } from "@/lib/domain/ingest/evidence";
import { addTo, groupBy, isPresent } from "@/lib/util/collections";
import { baseName } from "@/lib/util/paths";
import { fieldsFromFolder } from "./folder-name";
import type { Point } from "./point";

type Narrowing = (file: ReadFile, points: Point[]) => Point[];

const concurrencyOf = (point: Point): number | undefined =>
  point.loads.map(({ fields }) => fields.concurrency).find(isPresent);
const namedConcurrency = ({ name }: ReadFile): number | undefined =>
  fieldsFromFolder(name.replace(/\.\w+$/, "")).concurrency;

const patternOf = ({ name }: ReadFile): string => name.replace(/\d+/g, "#");

/** `server_conc16.log` is that load's alone if each other load has such a log too. Otherwise it may be a whole sweep's. */
function byNamedConcurrency(files: ReadFile[]): Narrowing {
  const alike = groupBy(files, patternOf);
  const loggedIn = memoize((pattern: string) => new Set(alike.get(pattern)?.map(namedConcurrency)));
  const byConcurrency = memoize((points: Point[]) => groupBy(points, concurrencyOf));
  const eachHasOne = memoize((points: Point[]) =>
    memoize((pattern: string) =>
      [...byConcurrency(points).keys()].every((each) => each && loggedIn(pattern).has(each)),
    ),
  );
  return (file, points) => {
    const named = file.evidence.log && points.length > 1 ? namedConcurrency(file) : undefined;
    return (named !== undefined && eachHasOne(points)(patternOf(file)) && byConcurrency(points).get(named)) || points;
  };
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

function bySubject(files: ReadFile[]): Narrowing {
  const subjects = new Set(files.map(subjectOf));
  const ownersAmong = memoize((points: Point[]) => {
    const owners = new Map<string, Point[]>();
    if (points.every((point) => beginningsOf(point).some((name) => subjects.has(name))))
      for (const point of points) for (const name of beginningsOf(point)) addTo(owners, name, point);
    return owners;
  });
  return (file, points) => {
    const subject = points.length > 1 ? subjectOf(file) : null;
    return (subject && ownersAmong(points).get(subject)) || points;
  };
}

/** Narrows the runs that a file lies beside to those that it is of. What it learns of a list of runs, it remembers. */
export function logOwners(files: ReadFile[]): Narrowing {
  const [ofSubject, ofConcurrency] = [bySubject(files), byNamedConcurrency(files)];
  return (file, points) => ofConcurrency(file, ofSubject(file, points));
}
