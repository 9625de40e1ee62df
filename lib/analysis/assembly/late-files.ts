import type { ReadFile } from "@/lib/domain/evidence";
import { type Fields, mergeFields } from "@/lib/domain/fields";
import { baseName } from "@/lib/domain/paths";
import { Problem } from "@/lib/domain/problem";
import { likeliest, sameTest } from "./join-tests";
import { byPrecision, findLoadPoints } from "./load-points";
import { type Point, testIdOf } from "./point";

export interface LateUpload {
  slot: string;
  fields: Fields;
  files: ReadFile[];
}

const isUnread = ({ evidence }: ReadFile): boolean =>
  evidence.damage !== undefined || (evidence.log !== undefined && evidence.log.state !== "read");

/** A late file can stand in for one that could not be read. It never displaces evidence that could. */
export function addLateFiles(point: Point, late: LateUpload, posted: Fields): void {
  const files = late.files.filter(
    (file) =>
      !point.files.some((other) => other.sha256 === file.sha256 && baseName(other.name) === baseName(file.name)),
  );
  const namesakes = (file: ReadFile): ReadFile[] =>
    point.files.filter((old) => old.name === file.name || old.name.endsWith(`/${file.name}`));
  const mended = files.flatMap((file) =>
    namesakes(file).length === 1
      ? namesakes(file).filter((old) => isUnread(old) && !old.evidence.log?.events.length)
      : [],
  );
  const loadPoints = findLoadPoints(files);
  if (loadPoints.length > 1)
    throw new Problem(
      422,
      `These files hold ${loadPoints.length} load points, and a run has one. Post them to /runs instead.`,
    );
  const manifestLoads = files.flatMap(({ name, evidence }) =>
    evidence.manifest?.load ? [{ ...evidence.manifest.load, path: name }] : [],
  );
  const kept = point.loads.filter((load) => !mended.some((old) => old.name === load.path));
  point.loads = [...kept, ...(loadPoints[0]?.loads ?? []), ...manifestLoads].sort(byPrecision);
  // A history's line has no files of its own, and from here on this run does.
  if (point.line) {
    const { fields, scores } = point.line;
    point.files = point.files.map((file) =>
      file.evidence.history ? { ...file, evidence: { manifest: { fields, scores, load: null } } } : file,
    );
    point.line = undefined;
  }
  point.files = [...point.files.filter((old) => !mended.includes(old)), ...files];
  point.lateFields = mergeFields(
    point.lateFields ?? {},
    late.fields,
    ...files.flatMap(({ evidence }) => evidence.manifest?.fields ?? []),
  );

  const id = testIdOf(point, posted);
  const tests = files.flatMap(({ name, evidence }) => (evidence.tests ?? []).map((test) => ({ ...test, path: name })));
  const ownId = id ?? likeliest(point, tests)?.test;
  const own = tests.filter((test) => ownId && sameTest(ownId, test.test)).reverse();
  if (own.length === 0 && tests.some((test) => test.reported))
    throw new Problem(
      422,
      id
        ? `The report does not list this run's test, ${id}. Post it to /runs instead.`
        : "The report lists several tests, and nothing tells which is this run's. Give the test field.",
    );
  if (!point.test || point.test.outcome === "passed")
    point.test = own.find((test) => test.reported) ?? own[0] ?? point.test;
}
