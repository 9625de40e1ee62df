import { readUpload, readUploadEarly } from "@/lib/services/ingest/read-upload";
import { stageParts } from "@/lib/services/ingest/stage";
import { previewPattern, searchLog } from "@/lib/services/logs/search";
import { markSamples, readSampleTexts } from "@/lib/services/samples/read-stored";

/** Work that would hold up the server's event loop. */
export const TASKS = {
  nothing: (): void => {},
  stageParts,
  readUpload,
  readUploadEarly,
  searchLog,
  previewPattern,
  markSamples,
  readSampleTexts,
};

export type Tasks = typeof TASKS;

/** An error loses its own fields on the way between threads, so they travel beside it. */
export type Outcome<T> =
  { value: T } | { failure: { message: string; stack?: string; status?: number; code: string | null } };
