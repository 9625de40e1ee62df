import type { Fields } from "./fields";
import type { GateRule } from "./gate-rule";
import type { PostedFile } from "./run";

export interface UploadedFile {
  path: string;
  /** Of the stored bytes, which is after masking. */
  sha256: string;
  bytes: number;
  /** Why a packed file could not be unpacked. It is then stored as it came. */
  damage?: string;
}

export interface Upload {
  id: string;
  receivedAt: string;
  postedBy: string;
  fields: Fields;
  limits: { gateRules: GateRule[] };
  files: UploadedFile[];
  answer: { runIds: string[]; files: PostedFile[]; warnings: string[] };
  lateFor: string | null;
}
