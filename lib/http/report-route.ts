import { compareQuerySchema } from "@/lib/domain/release/comparison";
import { comparisonReport, type ReportFormat } from "@/lib/services/reports";
import { type RouteHandler, route } from "./route";

/** A comparison as a report. The verdict is a header too, so that a script need not parse the report for it. */
export function reportRoute(summary: string, format: ReportFormat, type: string): RouteHandler {
  return route({ summary, role: "read", query: compareQuerySchema, produces: [type] }, async ({ query, origin }) => {
    const { verdict, text } = await comparisonReport(format, query, origin);
    return new Response(text, {
      headers: {
        "content-type": `${type}; charset=utf-8`,
        "x-content-type-options": "nosniff",
        "x-stressboard-verdict": verdict,
      },
    });
  });
}
