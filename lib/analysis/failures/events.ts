import type { LogEvent, LogReport } from "@/lib/domain/ingest/evidence";

export interface NamedLog extends LogReport {
  file: string;
}

export interface Placed extends LogEvent {
  log: NamedLog;
}
