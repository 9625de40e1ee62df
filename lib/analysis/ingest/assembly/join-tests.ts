import { memoize, uniq, uniqBy } from "es-toolkit";
import type { ReadFile, TestResult } from "@/lib/domain/ingest/evidence";
import { type Fields, mergeFields } from "@/lib/domain/runs/fields";
import { modelKey } from "@/lib/domain/runs/names";
import { parseTestId } from "@/lib/domain/runs/test-id";
import { shortTestName, testKey } from "@/lib/domain/runs/test-name";
import { addTo } from "@/lib/util/collections";
import { folderOf } from "@/lib/util/paths";
import { emptyPoint, type Point, testIdOf } from "./point";

/** pytest's root folder decides how much of the path an id has. */
export function sameTest(a: string, b: string): boolean {
  const [short = "", long = ""] = [testKey(a), testKey(b)].sort((x, y) => x.length - y.length);
  return short === long || long.endsWith(`/${short}`) || long.endsWith(`::${short}`) || long.endsWith(`[${short}]`);
}

const squashed = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]+/g, "");

const isFolderOf = ({ folder }: Point, { test }: TestResult): boolean =>
  folder.split("/").some((name) => squashed(name).endsWith(squashed(shortTestName(test))));

/** Narrows several tests to those that could have left this run, stopping as soon as one is left. */
export function likeliest<T extends TestResult>(point: Point, tests: T[]): T | undefined {
  const load = mergeFields(...point.loads.map(({ fields }) => fields));
  const idFields = (test: TestResult): Fields => parseTestId(test.test).fields;
  const clues: ((test: TestResult) => boolean)[] = [
    (test) => test.outcome !== "skipped",
    (test) => isFolderOf(point, test),
    (test) =>
      point.loads.length > 0 &&
      idFields(test).kind !== undefined &&
      (["concurrency", "isl", "osl"] as const).every(
        (name) => (idFields(test)[name] ?? load[name]) === (load[name] ?? idFields(test)[name]),
      ),
    (test) => load.model !== undefined && modelKey(load.model) === modelKey(idFields(test).model ?? ""),
  ];
  // Of a test that was run again, the last attempt left the files.
  let left = uniqBy(tests.toReversed(), ({ test }) => testKey(test));
  for (const clue of clues) {
    const fitting = left.length > 1 ? left.filter(clue) : [];
    if (fitting.length > 0) left = fitting;
  }
  return left.length === 1 ? left[0] : undefined;
}

const hasResults = (point: Point): boolean =>
  point.loads.length > 0 ||
  point.files.some(({ evidence }) => evidence.scoreSets?.length || evidence.manifest?.scores.length || evidence.trial);

/** The runs that a report lies over. */
interface Scope {
  points: Point[];
  anyHasResults: boolean;
  /** The files that they all have. */
  shared: ReadFile[];
}

function apartPoint(file: ReadFile, test: TestResult, slot: string, { points, anyHasResults, shared }: Scope): Point {
  // Server logs beside another test's results are that test's, unless this one went wrong too.
  const ownsLogs = test.outcome !== "skipped" && (test.outcome !== "passed" || !anyHasResults);
  const files = shared.filter(
    (other) => other === file || other.evidence.manifest || (ownsLogs && (other.evidence.log || other.evidence.damage)),
  );
  return {
    ...emptyPoint(
      slot,
      points.length === 1 && !points[0]?.loads.length ? (points[0]?.folder ?? "") : folderOf(file.name),
    ),
    files,
    test: { ...test, path: file.name },
    standsApart: true,
  };
}

/** Gives each test's outcome to the runs that it left. A test that left none becomes a run of its own. */
export function joinTests(points: Point[], files: ReadFile[], posted: Fields): { points: Point[]; warnings: string[] } {
  const anyReported = files.some(({ evidence }) => evidence.tests?.some((test) => test.reported));
  const [apart, replaced, warnings]: [Point[], Set<Point>, string[]] = [[], new Set(), []];
  const testsIn = ({ evidence }: ReadFile): TestResult[] =>
    (evidence.tests ?? []).filter((test) => test.reported || !anyReported);
  const pointsWith = new Map<ReadFile, Point[]>();
  for (const point of points) for (const file of point.files) addTo(pointsWith, file, point);
  for (const file of files) {
    const tests = testsIn(file);
    if (tests.length === 0) continue;
    const scope = pointsWith.get(file) ?? [];
    const named = new Map(scope.map((point) => [point, testIdOf(point, posted)]));
    const claims = uniq([...named.values()]);
    const isUnclaimed = memoize((test: TestResult) => !claims.some((id) => id && sameTest(id, test.test)));
    const joined = new Set<TestResult>();
    for (const [point, id] of named) {
      if (point.test) continue;
      // Results may be of a test in any report above them, not only in the first that is read.
      const candidates = (): TestResult[] =>
        hasResults(point)
          ? point.files.flatMap(testsIn)
          : tests.filter((test) => tests.length === 1 || isFolderOf(point, test));
      const test = id
        ? tests.findLast((each) => sameTest(id, each.test))
        : likeliest(
            point,
            candidates().filter((each) => isUnclaimed(each)),
          );
      if (test && !tests.includes(test)) continue;
      if (test) {
        point.test = { ...test, path: file.name };
        joined.add(test);
      } else if (!id && !hasResults(point)) replaced.add(point);
      else if (!id)
        warnings.push(
          `Several tests are reported, and nothing tells which of them left the results in ${point.folder || "the top folder"}. Give the test field to join them.`,
        );
    }
    const shared = (scope[0]?.files ?? []).filter((other) => scope.every((point) => point.files.includes(other)));
    const around = { points: scope, anyHasResults: scope.some(hasResults), shared };
    tests.forEach((test, index) => {
      if (!joined.has(test)) apart.push(apartPoint(file, test, `${file.name}::${index + 1}`, around));
    });
  }
  const stillNeeded = (point: Point): boolean =>
    !replaced.has(point) ||
    point.test !== undefined ||
    point.files.some((file) => file.evidence.log && !apart.some((other) => other.files.includes(file)));
  return { points: [...points.filter(stillNeeded), ...apart], warnings: [...new Set(warnings)].slice(0, 10) };
}
