/** Late results join a run as they would have in its post, unless they would then hide what was read. */

import { pick, uniq } from "es-toolkit";
import { chooseScore } from "@/lib/analysis/gates/choose-score";
import { accuracyMetricOf } from "@/lib/domain/accuracy/score-name";
import type { DraftRun } from "@/lib/domain/ingest/draft";
import type { Counts, Manifest, ReadFile } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import { metricValue } from "@/lib/domain/runs/metrics";
import type { Score } from "@/lib/domain/runs/run";
import { isPresent } from "@/lib/util/collections";
import { baseName } from "@/lib/util/paths";
import { canonicalJson, listInWords } from "@/lib/util/text";
import { draftRun } from "./draft-run";
import { followLoad } from "./follow-load";
import { joinLoads } from "./join-loads";
import { byPrecision, findLoadPoints } from "./load-points";
import { tallyOf } from "./loads-seen";
import type { Point, SourcedLoad } from "./point";

const errorRate = ({ ok, errored }: Counts): number => (errored ?? 0) / ((ok ?? 0) + (errored ?? 0)) || 0;

function draftOf(point: Point, posted: Fields): DraftRun {
  const own = followLoad(point, posted);
  return draftRun(point, posted, own, tallyOf([own])).draft;
}

function warn(point: Point, path: string, warning: string): void {
  point.files = point.files.map((file) =>
    file.name === path
      ? { ...file, evidence: { ...file.evidence, warnings: [...(file.evidence.warnings ?? []), warning] } }
      : file,
  );
}

/** Whether these sources would be one run if they lay in one folder. */
function areOneLoad(loads: SourcedLoad[]): boolean {
  const files = loads.map(({ path, ...load }) => ({
    name: baseName(path),
    format: null,
    bytes: 0,
    sha256: "",
    evidence: { loads: [load] },
  }));
  return findLoadPoints(files).length <= 1;
}

function displacing(read: SourcedLoad[], load: SourcedLoad): string | null {
  const ofTools = read.filter(({ tool }) => tool !== "manifest");
  if (ofTools.length > 0 && !areOneLoad([...ofTools, load])) return "It is of another load than this run's";
  const [before, after] = [read, [...read, load].sort(byPrecision)].map((loads) => joinLoads(loads, undefined));
  const hidesErrors = before?.counts && after?.counts && errorRate(after.counts) < errorRate(before.counts);
  return hidesErrors && after.disagreement ? "It counts fewer errors than the run's own files" : null;
}

/** Sources are listed with the strongest first, so one that may not displace the others goes last. */
export function addLateLoads(point: Point, loads: SourcedLoad[]): void {
  const read = point.loads;
  for (const load of loads) {
    const reason = read.length > 0 ? displacing(read, load) : null;
    const weaker = reason ? -1 : point.loads.findIndex((other) => byPrecision(load, other) < 0);
    point.loads = point.loads.toSpliced(weaker < 0 ? point.loads.length : weaker, 0, load);
    if (reason) warn(point, load.path, `${reason}, and came late, so it replaces none of their numbers.`);
  }
}

/** A printed table has four decimals. */
const PRINTED_SCORE_ERROR = 1e-4;

/** The tasks whose gated score would give way to a better one. One that turns out to be from before the load still counts. */
function tasksBettered(read: Score[], joined: Score[]): string[] {
  return uniq(read.map(({ task }) => task)).filter((task) => {
    const [was, now, before] = [
      chooseScore(read, task, "final").score,
      chooseScore(joined, task, "final").score?.value,
      chooseScore(joined, task, "before").score?.value,
    ];
    if (!isPresent(was?.value) || !isPresent(now)) return false;
    const becameBefore = was.value === before && !read.some(({ phase }) => phase === "before");
    return !becameBefore && (now - was.value) * (was.lowerIsBetter ? -1 : 1) > PRINTED_SCORE_ERROR;
  });
}

/** Adds tools' files. A second evaluation named `after`, or with the preferred filter, must not outrank the first. */
export function addLateToolFiles(point: Point, files: ReadFile[], posted: Fields): void {
  const scoresOf = (ofRun: ReadFile[]): Score[] => draftOf({ ...point, files: ofRun }, posted).scores;
  const hasScores = files.some(({ evidence }) => evidence.scoreSets?.length);
  const bettered = hasScores ? tasksBettered(scoresOf(point.files), scoresOf([...point.files, ...files])) : [];
  const isLeftOut = ({ task }: Score): boolean => bettered.includes(task);
  for (const file of files) {
    const sets = file.evidence.scoreSets ?? [];
    if (!sets.some(({ scores }) => scores.some(isLeftOut))) {
      point.files.push(file);
      continue;
    }
    const scoreSets = sets.map((set) => ({ ...set, scores: set.scores.filter((score) => !isLeftOut(score)) }));
    point.files.push({ ...file, evidence: { ...file.evidence, scoreSets } });
    warn(
      point,
      file.name,
      `The run keeps the ${listInWords(bettered)} score that was read before, and takes no better one late.`,
    );
  }
}

/** A total and its share for each GPU follow from one another. */
const sameMeasure = (key: string): string[] => [key, `${key}_per_gpu`, key.replace(/_per_gpu$/, "")];

function usableLoad({ load }: Manifest, { measured, inputs }: DraftRun): { load: Manifest["load"]; unused: string[] } {
  if (!load) return { load, unused: [] };
  const keys = Object.keys(load.metrics);
  const gaps = keys.filter((key) => sameMeasure(key).every((each) => metricValue(measured, each) === null));
  const unused = keys.filter((key) => !gaps.includes(key) && measured[key] !== load.metrics[key]);
  const [read, told] = [inputs.counts, load.counts];
  // Where the files cannot count errors, the run takes the rest of its plan for errors, and any count could be fewer.
  const isWorse = read && told && read.errored !== null && !read.unsplit && errorRate(told) > errorRate(read);
  const counts = !read || isWorse ? told : null;
  const differs = (["ok", "errored", "cancelled"] as const).some((name) => (told?.[name] ?? 0) !== (read?.[name] ?? 0));
  return {
    load: counts || gaps.length > 0 ? { ...load, metrics: pick(load.metrics, gaps), counts } : null,
    unused: [...(told && !counts && differs ? ["requests"] : []), ...unused],
  };
}

/** Whether a gate that chose one of the scores that were read could now choose otherwise. */
function displacesScore(score: Score, { scores, inputs }: DraftRun): boolean {
  const ofTask = scores.filter(({ task }) => task.toLowerCase() === score.task.toLowerCase());
  const wanted = [
    inputs.given.accuracyMetric ?? null,
    ...ofTask.flatMap((each) => [each.task, accuracyMetricOf(each)]),
  ];
  return wanted.some((name) =>
    (["final", "before"] as const).some((phase) => {
      const [was, now] = [scores, [...scores, score]].map((list) => chooseScore(list, name, phase).score);
      // Beside another task's score it leaves the gate undecided, which passes nothing.
      return was && was !== now && (now || ofTask.length > 0);
    }),
  );
}

/** A `run.json` outranks every tool's file, so a late one is kept to what the run lacks. Its fields are weighed apart. */
export function addLateManifest(point: Point, file: ReadFile, manifest: Manifest, posted: Fields): void {
  const draft = draftOf(point, posted);
  const { load, unused } = usableLoad(manifest, draft);
  const identity = ({ task, filter, metric, phase, value }: Score): string =>
    canonicalJson([task, filter, metric, phase, value]);
  const known = new Set(draft.scores.map(identity));
  const offered = manifest.scores.filter((score) => !known.has(identity(score)));
  const scores = offered.filter((score) => !displacesScore(score, draft));
  const left = [...unused, ...offered.filter((score) => !scores.includes(score)).map(({ task }) => `${task} score`)];
  const { manifest: _manifest, ...evidence } = file.evidence;
  const scoreSets = scores.length > 0 ? [{ source: "manifest" as const, fields: {}, scores }] : [];
  // The run puts the file's name before each warning.
  const warnings = evidence.warnings?.map((warning) => warning.replace(/^\S+: /, ""));
  point.files = [...point.files, { ...file, evidence: { ...evidence, scoreSets, warnings } }];
  if (left.length > 0)
    warn(point, file.name, `The run keeps what was read before, and takes no late ${listInWords(left)}.`);
  if (!load) return;
  // Only the first manifest's metrics are read.
  const earlier = point.loads.find(({ tool }) => tool === "manifest");
  point.loads = [{ ...load, metrics: { ...earlier?.metrics, ...load.metrics }, path: file.name }, ...point.loads];
}
