import { idsIn } from "@/lib/domain/run-comparison/address";
import { runComparisonQuerySchema, runComparisonSchema } from "@/lib/domain/run-comparison/run-comparison";
import { route } from "@/lib/http/route";
import { getRunComparison } from "@/lib/services/run-comparison/run-comparison";

export const GET = route(
  {
    summary: "Compare two to eight runs with the first of them",
    role: "read",
    query: runComparisonQuerySchema,
    response: runComparisonSchema,
  },
  ({ query }) => getRunComparison(idsIn(query.runs)),
);
