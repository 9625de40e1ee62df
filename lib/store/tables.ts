/** The tables as Prisma generates them, with what each JSON or text column holds. Queries take their types from here. */

import type { Role } from "@/lib/domain/access/roles";
import type { RunInputs } from "@/lib/domain/ingest/draft";
import type { Upload } from "@/lib/domain/ingest/upload";
import type { RequestLatencies } from "@/lib/domain/latencies/latencies";
import type { LiveDetail, LiveState, LiveStatus } from "@/lib/domain/live/live-run";
import type { LiveFile } from "@/lib/domain/live/updates";
import type { Drop } from "@/lib/domain/regressions/drop";
import type { JudgedWith, Judgement, KnownNoise, PeerNoise } from "@/lib/domain/regressions/judgement";
import type { MetricRegression } from "@/lib/domain/regressions/regression";
import type { Case } from "@/lib/domain/regressions/trends";
import type { ListEntry } from "@/lib/domain/release/plans";
import type { BranchRole } from "@/lib/domain/runs/branches";
import type { CaseField, RunEdits } from "@/lib/domain/runs/fields";
import type { CaseFields, JudgedRun, RunSummary, Verdict } from "@/lib/domain/runs/run";
import type { Timeline } from "@/lib/domain/runs/timeline";
import type { SampleMarks } from "@/lib/domain/samples/marks";
import type { ServerMetrics } from "@/lib/domain/server-metrics/server-metrics";
import type { NoteKind } from "@/lib/domain/triage/constants";
import type * as Model from "./generated/client";

type Holding<Row, Columns extends Partial<Record<keyof Row, unknown>>> = Omit<Row, keyof Columns> & Columns;

/** The parts of a summary that change without the run being derived again have columns of their own. */
export type StoredSummary = Omit<RunSummary, Exclude<keyof Model.Run, keyof JudgedRun>>;

type Linked = "lastGood" | "recoveredIn" | "confirmedIn";
type StoredMetricRegression = Omit<MetricRegression, Linked | "firstBad"> & {
  [Name in Linked as `${Name}Id`]?: string;
};

export interface Tables {
  Acceptance: Model.Acceptance;
  Announcement: Model.Announcement;
  Artifact: Holding<Model.Artifact, { freed: "waiting" | "erased" | null; marks: SampleMarks | null }>;
  BaselineRevision: Model.BaselineRevision;
  Build: Holding<Model.Build, { branchRole: BranchRole; gaps: { hardware: string | null; planned: number }[] }>;
  Case: Holding<
    Model.Case,
    { fields: Omit<Case, "id">; inferred: CaseField[] | null; readAs: Partial<CaseFields> | null }
  >;
  CaseSummary: Model.CaseSummary;
  Change: Model.Change;
  Delivery: Model.Delivery;
  Drop: Holding<Model.Drop, { detail: Drop }>;
  FailureNote: Model.FailureNote;
  Finding: Model.Finding;
  Flake: Model.Flake;
  GateRuleRevision: Model.GateRuleRevision;
  Import: Model.Import;
  LivePiece: Model.LivePiece;
  LiveRun: Holding<
    Model.LiveRun,
    {
      state: LiveState;
      fields: Record<string, string>;
      files: LiveFile[];
      status: LiveStatus;
      detail: LiveDetail | null;
    }
  >;
  NotedCase: Holding<Model.NotedCase, { changes: Record<string, number> }>;
  PlannedTest: Model.PlannedTest;
  PlanRevision: Holding<Model.PlanRevision, { entries: { hardware: string[]; entries: ListEntry[] } }>;
  Regression: Holding<Model.Regression, { episodes: StoredMetricRegression[] }>;
  Run: Holding<
    Model.Run,
    {
      verdict: Verdict;
      branchRole: BranchRole;
      brief: StoredSummary;
      detail: JudgedRun;
      basis: RunInputs & { derivedMetrics: string[] };
      timeline: Timeline | null;
      serverMetrics: ServerMetrics | null;
      latencies: RequestLatencies | null;
      mend: RunEdits;
      judgements: Judgement[];
      peerNoise: PeerNoise | null;
      noise: KnownNoise | null;
      judgedWith: JudgedWith | null;
    }
  >;
  Setting: Model.Setting;
  SignOff: Model.SignOff;
  Token: Holding<Model.Token, { role: Role }>;
  TriageNote: Holding<Model.TriageNote, { kind: NoteKind }>;
  Upload: Holding<Model.Upload, Pick<Upload, "fields" | "limits" | "files" | "answer">>;
  Webhook: Model.Webhook;
  Word: Model.Word;
}
