import type { ReadFile } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import { type Assembled, assembleRuns } from "./assemble";
import { type LateUpload, lateFieldsOf } from "./late-files";

/** As `assembleRuns`, but late fields are kept apart from the post's own, to be weighed when the run is derived. */
export function assembleWithLate(
  files: ReadFile[],
  posted: Fields,
  late: LateUpload[],
  options: { listsEveryFile?: boolean },
): Assembled {
  const asPosted = assembleRuns(files, posted, [], options);
  if (late.length === 0) return asPosted;
  const givenAt = new Map(asPosted.runs.map(({ draft }) => [draft.slot, draft.inputs.given]));
  const completed = assembleRuns(files, posted, late, options);
  for (const { draft } of completed.runs) {
    const own = late.filter(({ slot }) => slot === draft.slot).flatMap(lateFieldsOf);
    if (own.length > 0) draft.inputs = { ...draft.inputs, given: givenAt.get(draft.slot) ?? posted, late: own };
  }
  return completed;
}
