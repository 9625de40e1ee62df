/** A nightly's score files are the tasks of one run. A study's are its configurations, so each is a run. */
import type { ReadFile } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import { folderOf, isWithin } from "@/lib/util/paths";
import { givenFields, type Point } from "./point";

/** A printed table rounds its scores. */
const ROUNDING = 0.0006;

const scoresOf = ({ evidence }: ReadFile) => (evidence.scoreSets ?? []).flatMap(({ scores }) => scores);
const isPrinted = ({ evidence }: ReadFile): boolean =>
  (evidence.scoreSets ?? []).every(({ source }) => source === "table");

/** Whether `file` is the console of the evaluation that saved `saved`. */
function printsOf(file: ReadFile, saved: ReadFile): boolean {
  const isSaved = ({ task, value }: ReturnType<typeof scoresOf>[number]): boolean =>
    scoresOf(saved).some((each) => each.task === task && Math.abs((each.value ?? 0) - (value ?? 0)) < ROUNDING);
  return (
    isPrinted(file) && !isPrinted(saved) && isWithin(saved.name, folderOf(file.name)) && scoresOf(file).some(isSaved)
  );
}

export function splitEvaluations(point: Point, posted: Fields): Point[] {
  const scored = point.files.filter(({ evidence }) => evidence.scoreSets?.length);
  if (point.loads.length > 0 || scored.length < 2 || !givenFields(point, posted).study) return [point];
  const evaluations = scored.filter((file) => !scored.some((saved) => printsOf(file, saved)));
  if (evaluations.length < 2) return [point];
  const belongsTo = (file: ReadFile, own: ReadFile): boolean =>
    scored.includes(file)
      ? file === own || printsOf(file, own)
      : isWithin(own.name, folderOf(file.name)) || isWithin(file.name, folderOf(own.name));
  // A log that lies beside none of them may be the server of all.
  const common = new Set(point.files.filter((file) => !evaluations.some((own) => belongsTo(file, own))));
  return evaluations.map((own) => ({
    ...point,
    slot: own.name,
    folder: folderOf(own.name),
    files: [own, ...point.files.filter((file) => file !== own && (common.has(file) || belongsTo(file, own)))],
  }));
}
