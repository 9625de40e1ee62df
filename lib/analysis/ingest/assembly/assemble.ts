import { memoize, sumBy, uniq } from "es-toolkit";
import { markSharedServerFiles } from "@/lib/analysis/server-metrics/own-files";
import { checkLimit } from "@/lib/domain/api/limits";
import type { ReadFile } from "@/lib/domain/ingest/evidence";
import type { SharedFiles } from "@/lib/domain/ingest/upload";
import type { Fields } from "@/lib/domain/runs/fields";
import { modelKey } from "@/lib/domain/runs/names";
import { groupBy } from "@/lib/util/collections";
import { folderOf, isWithin } from "@/lib/util/paths";
import { canonicalJson, compareNaturally } from "@/lib/util/text";
import { type Drafted, draftRun } from "./draft-run";
import { followLoad } from "./follow-load";
import { joinTests } from "./join-tests";
import { addLateFiles, type LateUpload } from "./late-files";
import { findLoadPoints } from "./load-points";
import { tallyOf } from "./loads-seen";
import { addListedFailures, addLostSiblings } from "./lost-results";
import { addLoadlessPoints, addManifestLoads, attachFiles } from "./place-files";
import { emptyPoint, givenFields, type Point } from "./point";
import { setSharedAside } from "./shared-attachments";
import { splitEvaluations } from "./split-evaluations";
import { markStressStages } from "./stress-stage";
import { withoutWarmUps } from "./warm-ups";

export interface AssembledRun extends Drafted {
  /** Set for a line of a history, which is the same run in whichever upload it comes. */
  identity?: string;
}

function historyPoints(files: ReadFile[]): Point[] {
  const manifests = files.filter(({ evidence }) => evidence.manifest);
  return files
    .filter(({ evidence }) => evidence.history)
    .flatMap((file) => {
      const above = manifests.filter((other) => isWithin(file.name, folderOf(other.name)));
      return (file.evidence.history ?? []).map((line, index) => ({
        ...emptyPoint(`${file.name}#${index + 1}`, folderOf(file.name)),
        line,
        loads: line.load ? [{ ...line.load, path: file.name }] : [],
        files: [file, ...above],
      }));
    });
}

/** Evaluations of different models are different runs. */
function splitByModel(point: Point, posted: Fields): Point[] {
  const named = point.files
    .flatMap(({ evidence }) => evidence.scoreSets ?? [])
    .flatMap(({ fields }) => fields.model ?? []);
  const models = uniq(named.map(modelKey));
  if (point.loads.length > 0 || models.length < 2 || givenFields(point, posted).model) return [point];
  return models.map((onlyModel) => ({
    ...point,
    slot: `${point.slot}${onlyModel}`,
    onlyModel,
    files: [...point.files],
  }));
}

function hasEvidence({ draft }: Drafted): boolean {
  const { given, found, load, invalidTrial } = draft.inputs;
  const hasLog = draft.logs.some((log) => log.source === "server" || log.state === "read");
  const ending = given.outcome ?? found.outcome ?? given.incomplete ?? invalidTrial;
  return Boolean(load || draft.scores.length > 0 || hasLog || ending);
}

/** The stress stage stands for a sweep's shared scores in charts, or else its first point. */
function markSharedScores(runs: { point: Point; run: Drafted }[]): void {
  const sources = ({ files }: Point): string =>
    files
      .filter(
        ({ evidence }) => evidence.scoreSets?.length || evidence.manifest?.scores.length || evidence.tests?.length,
      )
      .map(({ name }) => name)
      .join("\n");
  const scored = runs.filter(({ point, run }) => !point.line && run.draft.scores.length > 0);
  for (const sharing of groupBy(
    scored,
    ({ point, run }) => sources(point) + canonicalJson(run.draft.scores),
  ).values()) {
    const owner = sharing.find(({ point }) => point.part === "stage") ?? sharing[0];
    for (const each of sharing) each.run.draft.scoresShared = each !== owner;
  }
}

function draftRuns(points: Point[], posted: Fields): { point: Point; run: Drafted }[] {
  const followed = points.map((point) => ({ point, own: followLoad(point, posted) }));
  const logsOf = (point: Point): ReadFile[] =>
    point.line ? [] : point.files.filter(({ evidence }) => evidence.log?.events.length);
  const loaded = followed.filter(({ point }) => point.loads.length > 0);
  const covered = groupBy(
    loaded.flatMap(({ point, own }) => logsOf(point).map((log) => ({ log, own }))),
    ({ log }) => log,
  );
  const tallyUnder = memoize(
    (logs: ReadFile[]) => tallyOf(uniq(logs.flatMap((log) => covered.get(log) ?? []).map(({ own }) => own))),
    {
      getCacheKey: (logs) => logs.map(({ name, sha256 }) => `${name} ${sha256}`).join("\n"),
    },
  );
  return followed.map(({ point, own }) => {
    const ofOthers = logsOf(point).filter((log) => covered.get(log)?.some((each) => each.own !== own));
    return { point, run: draftRun(point, posted, own, ofOthers.length > 0 ? tallyUnder(ofOthers) : tallyOf([own])) };
  });
}

export interface Assembled {
  runs: AssembledRun[];
  shared: SharedFiles[];
  warnings: string[];
}

/**
 * Sorts an upload's files into runs. With no evidence of any run, there are none. `listsEveryFile` is for a stored
 * upload that has no list of shared attachments for its runs to point to.
 */
export function assembleRuns(
  uploaded: ReadFile[],
  posted: Fields,
  late: LateUpload[] = [],
  { listsEveryFile = false } = {},
): Assembled {
  const { files: all, warnings } = withoutWarmUps(uploaded.toSorted((a, b) => compareNaturally(a.name, b.name)));
  const files = all.filter(({ evidence }) => !evidence.history);
  const placed = findLoadPoints(files);
  checkLimit("runs", placed.length);
  addLostSiblings(placed, files);
  addLoadlessPoints(placed, files, posted);
  addListedFailures(placed, files);
  addManifestLoads(placed, files);
  const { shared, others } = listsEveryFile ? { shared: [], others: files } : setSharedAside(placed, files);
  attachFiles(placed, others);
  markSharedServerFiles(placed);
  placed.sort((a, b) => compareNaturally(a.slot, b.slot));
  const joined = joinTests(
    placed.flatMap((point) => splitEvaluations(point, posted)).flatMap((point) => splitByModel(point, posted)),
    files,
    posted,
  );
  const imported = historyPoints(all);
  const points = [...markStressStages(joined.points, posted), ...imported];
  // The top folder may have a point that turns out to be no run.
  checkLimit("runs", points.length - 1);
  checkLimit(
    "fileUses",
    sumBy(points, (point) => point.files.length),
  );
  for (const upload of late)
    for (const point of points.filter(({ slot }) => slot === upload.slot)) addLateFiles(point, upload, posted);

  const drafted = draftRuns(points, posted);
  // An `outcome` posted with a history is about its lines.
  const isLeftover = (point: Point): boolean =>
    imported.length > 0 &&
    !point.line &&
    point.files.every(
      ({ evidence }) => evidence.manifest && !evidence.manifest.load && evidence.manifest.scores.length === 0,
    );
  const real = new Set(drafted.filter(({ point, run }) => hasEvidence(run) && !isLeftover(point)));
  // Beside good runs, a folder with only a damaged file is a run too: an invalid one.
  const kept =
    real.size === 0
      ? []
      : drafted.filter(
          (each) =>
            real.has(each) ||
            each.point.part === "stage" ||
            each.run.draft.inputs.aborted ||
            each.run.draft.artifacts.some(({ error }) => error),
        );
  checkLimit("runs", kept.length);
  markSharedScores(kept);
  const runs = kept.map(({ point, run }) =>
    point.line
      ? { ...run, identity: canonicalJson([run.draft.inputs.given, point.line.load, point.line.scores]) }
      : run,
  );
  const fieldWarnings = all.flatMap(({ evidence }) =>
    evidence.manifest || evidence.history ? (evidence.warnings ?? []) : [],
  );
  return { runs, shared, warnings: [...fieldWarnings, ...joined.warnings, ...warnings] };
}
