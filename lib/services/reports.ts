import { type ReportFormat, report } from "@/lib/analysis/release/reports/report";
import type { CompareQuery } from "@/lib/domain/release/comparison";
import { comparisonPath } from "@/lib/domain/release/comparison-terms";
import { compare } from "./release/compare";

export type { ReportFormat };

export async function comparisonReport(
  format: ReportFormat,
  query: CompareQuery,
  board: string,
): Promise<{ verdict: string; text: string }> {
  const comparison = await compare(query);
  return {
    verdict: comparison.verdict,
    text: report(format, comparison, { board, page: board + comparisonPath(query) }),
  };
}
