import type { StoredBytes } from "./block-file";

/** Where block files are kept, by hash. A read resolves to null when there is none. */
export interface Backend {
  put(sha256: string, stagedFile: string): Promise<void>;
  open(sha256: string): Promise<StoredBytes | null>;
  drop(sha256: string): Promise<void>;
  /** Refuses, in one sentence, a store that cannot be used. */
  check?(): Promise<void>;
  /** Removes the parts of puts that began before this time and were never finished, as by a killed server. */
  sweep?(before: Date): Promise<void>;
}

export interface BucketSettings {
  name: string;
  /** Empty, or ending in a slash. */
  prefix: string;
  endpoint: string | undefined;
  pathStyle: boolean;
}
