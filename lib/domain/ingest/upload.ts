import type { GateRule } from "@/lib/domain/gates/gate-rule";
import type { Fields } from "@/lib/domain/runs/fields";
import type { PostedFile } from "@/lib/domain/runs/run";
import type { LateFields } from "./draft";

export interface UploadedFile {
  path: string;
  /** Of the stored bytes, which is after masking. */
  sha256: string;
  bytes: number;
  /** Why a packed file could not be unpacked. It is then stored as it came. */
  damage?: string;
}

/** Attachments of all the runs at or below a folder, which those runs do not list. */
export interface SharedFiles {
  folder: string;
  paths: string[];
}

/**
 * The gate rules in force at a post. The first release kept no revisions, and stored the rules that applied to the
 * upload's runs.
 */
export type RulesInForce = { revision: number } | { gateRules: GateRule[] };

export interface Upload {
  id: string;
  receivedAt: string;
  postedBy: string;
  fields: Fields;
  limits: RulesInForce & Pick<LateFields, "staysInCase">;
  files: UploadedFile[];
  /** Its warnings are those about the upload itself. A run's own change with the run. */
  answer: {
    runIds: string[];
    files: PostedFile[];
    warnings: string[];
    shared?: SharedFiles[];
    /** Set while some of its runs are deleted. `files` then lacks those that only they needed. */
    lostRuns?: true;
  };
  lateFor: string | null;
}
