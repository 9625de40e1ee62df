import { idsIn } from "@/lib/domain/run-comparison/address";
import { runChartsSchema, runComparisonQuerySchema } from "@/lib/domain/run-comparison/run-comparison";
import { route } from "@/lib/http/route";
import { getRunCharts } from "@/lib/services/run-comparison/run-comparison";

export const GET = route(
  {
    summary: "Get the latencies, timelines and server metrics of two to eight runs",
    role: "read",
    skipsSummaries: () => true,
    query: runComparisonQuerySchema,
    response: runChartsSchema,
  },
  ({ query }) => getRunCharts(idsIn(query.runs)),
);
