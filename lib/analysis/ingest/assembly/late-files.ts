import type { LateFields } from "@/lib/domain/ingest/draft";
import type { ReadFile } from "@/lib/domain/ingest/evidence";
import { type Fields, mergeFields } from "@/lib/domain/runs/fields";
import { known } from "@/lib/util/collections";
import { Problem } from "@/lib/util/problem";
import { likeliest, sameTest } from "./join-tests";
import { nameLateFiles } from "./late-names";
import { addLateLoads, addLateManifest, addLateToolFiles } from "./late-results";
import { findLoadPoints } from "./load-points";
import { givenFields, type Point, recordedRequests, testIdOf } from "./point";

export interface LateUpload extends LateFields {
  slot: string;
  files: ReadFile[];
}

/** The request's own fields, then those of each `run.json` in it. */
export function lateFieldsOf({ fields, files, staysInCase }: LateUpload): LateFields[] {
  return [fields, ...files.flatMap(({ evidence }) => evidence.manifest?.fields ?? [])]
    .filter((each) => Object.keys(each).length > 0)
    .map((each) => ({ fields: each, staysInCase }));
}

/** Files are joined under only those late fields that can hide nothing: a first test id, a failure, a higher plan. */
function noteLateFields(point: Point, late: LateUpload, posted: Fields): void {
  const { test, outcome, plannedRequests = 0 } = mergeFields(...lateFieldsOf(late).map(({ fields }) => fields));
  const planned = Math.max(
    givenFields(point, posted).plannedRequests ?? 0,
    ...point.loads.flatMap((load) => [load.fields.plannedRequests ?? 0, recordedRequests(load) ?? 0]),
  );
  // A plan would turn requests that never returned into a shortfall, which `minAccounted` may allow.
  const hasGaps = point.loads.some(({ unrecorded }) => unrecorded);
  point.lateFields = {
    ...point.lateFields,
    ...known({
      test: testIdOf(point, posted) ? null : test,
      outcome: outcome === "passed" || outcome === "skipped" ? null : outcome,
      plannedRequests: plannedRequests > planned && !hasGaps ? plannedRequests : null,
    }),
  };
}

/** Whether a test that took the place of the run's own would take bad news with it. */
function showsFailure({ test, files }: Point): boolean {
  if (!test) return files.some(({ evidence }) => evidence.trial?.fields.outcome === "failed");
  return test.outcome !== "passed" || Boolean(test.captured?.log?.events.some(({ fatal }) => fatal));
}

function joinLateTest(point: Point, files: ReadFile[], posted: Fields): void {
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
  if (!showsFailure(point)) point.test = own.find((test) => test.reported) ?? own[0] ?? point.test;
}

const withoutLaunch = (file: ReadFile): ReadFile => ({ ...file, evidence: { ...file.evidence, launch: undefined } });

/** A late file can stand in for one that could not be read. It never displaces evidence that could. */
export function addLateFiles(point: Point, late: LateUpload, posted: Fields): void {
  const { added, replaced } = nameLateFiles(late.files, point);
  const loadPoints = findLoadPoints(added);
  if (loadPoints.length > 1)
    throw new Problem(
      422,
      `These files hold ${loadPoints.length} load points, and a run has one. Post them to /runs instead.`,
    );
  // A history's line has no files of its own, and from here on this run does.
  if (point.line) {
    const { fields, scores } = point.line;
    point.files = point.files.map((file) =>
      file.evidence.history ? { ...file, evidence: { manifest: { fields, scores, load: null } } } : file,
    );
    point.line = undefined;
  }
  point.loads = point.loads.filter((load) => !replaced.some((old) => old.name === load.path));
  point.files = point.files.filter((old) => !replaced.includes(old));
  addLateToolFiles(
    point,
    added.filter(({ evidence }) => !evidence.manifest).map((file) => (late.staysInCase ? withoutLaunch(file) : file)),
    posted,
  );
  addLateLoads(point, loadPoints[0]?.loads ?? []);
  for (const file of added) if (file.evidence.manifest) addLateManifest(point, file, file.evidence.manifest, posted);
  noteLateFields(point, late, posted);
  joinLateTest(point, added, posted);
}
