/** What is kept of a file of lm-eval samples: how each question was answered, and none of its text. */
import type { SettingsMap } from "@/lib/domain/runs/fields";

export const SAMPLES_FORMAT = "lm-eval-samples";

/** Raise it when the same file would now be marked otherwise. Stored marks are then made again. */
export const MARKS_VERSION = 1;

/** The ways in which a wrong answer is no answer at all. One that is several of them counts as the first. */
export const FLAWS = ["empty", "cutOff", "notExtracted"] as const;
export type Flaw = (typeof FLAWS)[number];

export const RESULTS = ["right", "wrong", ...FLAWS] as const;
export type Result = (typeof RESULTS)[number];

export const MARKS = { right: "1", wrong: "0", empty: "e", cutOff: "c", notExtracted: "x" } as const;
export const UNMARKED = "-";

const RESULT_OF = new Map<string | undefined, Result>(RESULTS.map((result) => [MARKS[result], result]));
export const resultAt = (marks: string, at: number): Result | undefined => RESULT_OF.get(marks[at]);

/** Before 0.4.7 a line does not name its filter, which is then known by its turn among its document's lines. */
export type FilterKey = string | number;

/** The lists and each measure's marks are in one order, with an item for each question. */
export interface SampleMarks {
  version: number;
  ids: number[];
  /** Short hashes of the document, and of the prompt with its target. Empty where the file has neither text nor hash. */
  documents: string[];
  prompts: string[];
  /** `marks` is null for a metric that is more than right or wrong, such as F1 or perplexity. */
  measures: { filter: FilterKey; metric: string; marks: string | null }[];
  /** What the first question was generated with, such as `max_gen_toks`. */
  settings: SettingsMap;
  damage?: string;
}

/** One task, filter and metric of a run. */
export interface Answers {
  task: string;
  filter: string;
  metric: string;
  /** The groups that its task is in, outermost last. */
  groups: string[];
  marks: string;
  file: SampleMarks & { sha256: string };
  filterKey: FilterKey;
}

export interface RunSamples {
  answers: Answers[];
  /** The metrics that are more than right or wrong. */
  graded: string[];
  warnings: string[];
}
