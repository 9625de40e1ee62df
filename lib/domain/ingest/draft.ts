import type { Fields } from "@/lib/domain/runs/fields";
import type { Metrics } from "@/lib/domain/runs/metrics";
import type { CaseFields, JudgedRun } from "@/lib/domain/runs/run";
import type { Counts } from "./evidence";
import type { FileFacts } from "./file-facts";
import type { RunPath } from "./path-pattern";

/** The fields of a late upload, or of a `run.json` in one. */
export interface LateFields {
  fields: Fields;
  /** The run had regressed when they came, and with another case or serving settings it would have no history to show that. */
  staysInCase?: boolean;
  /** They are the limits and outcome of a reviewer's edits. */
  edited?: boolean;
}

export interface Lengths {
  isl: number;
  osl: number;
}

/** What a run's fields and gates are worked out from. It is stored, so a label can be edited without the files. */
export interface RunInputs extends Partial<FileFacts> {
  /** From the post and its `run.json` files. */
  given: Fields;
  /** From the artifacts. */
  found: Fields;
  /** From the names in its path. */
  guessed: Fields;
  /** Absent for a run that was stored before paths were kept, until it is reparsed. */
  path?: RunPath | null;
  /** From the server's command line or logged arguments. */
  launched?: Fields;
  loadTool?: string;
  /** Its mean lengths, rounded, and the ratios within which other lengths are the same workload. */
  measuredLengths?: Lengths & { within: Lengths };
  /** The nearest measured lengths that the board already has, if they are near enough. */
  nearLengths?: Lengths;
  /** A case that the run is part of, though its own files say more or less than that case's fields do. */
  joins?: CaseFields;
  /** As they came, oldest first. */
  late?: LateFields[];
  /** What the run takes from `late`, and why it leaves the rest. */
  fromLate?: { fields: Fields; warnings: string[] };
  /** The case last seen for this test, where the run left too little to name its own. */
  inherited?: CaseFields;
  /** From the gate rules that were in force when the run was posted, and that fit its present labels. */
  defaults?: Fields;
  fullSize?: JudgedRun["fullSize"];
  /** `described` where a source has the load's settings or metrics, `bare` where it has only requests. */
  load: "described" | "bare" | null;
  /** Its part in a single-server stress test. */
  part: "stage" | "sweep-point" | null;
  counts: Counts | null;
  cancels: boolean;
  aborted: boolean;
  disagreement: string | null;
  /** Requests that the records skip, where no other file counts the load. */
  unrecorded?: number;
  powerGpus: number | null;
  invalidTrial: string | null;
  warnings: string[];
}

export const READ_FROM_FILES = [
  "errors",
  "scores",
  "scoresShared",
  "findings",
  "logs",
  "harnessHits",
  "observations",
  "marathon",
  "outcomeMessage",
  "testSeconds",
  "artifacts",
  "sharedFiles",
] as const;

/** A run as its files tell it, before labels are settled and gates applied. */
export interface DraftRun extends Pick<JudgedRun, (typeof READ_FROM_FILES)[number]> {
  /** Names the run within its upload, the same on every reading. */
  slot: string;
  inputs: RunInputs;
  measured: Metrics;
}
