import type { Comparison } from "@/lib/domain/release/comparison";
import { junitReport } from "./junit";
import { markdownReport } from "./markdown";
import type { ReportContext } from "./parts";
import { tableReport } from "./table";

const REPORTS = { table: tableReport, markdown: markdownReport, junit: junitReport };

export type ReportFormat = keyof typeof REPORTS;
export const REPORT_FORMATS = Object.keys(REPORTS) as ReportFormat[];

/** A comparison in words. The command and the API both call this, so they cannot disagree. */
export function report(format: ReportFormat, comparison: Comparison, context: ReportContext): string {
  return `${REPORTS[format](comparison, context).join("\n")}\n`;
}
