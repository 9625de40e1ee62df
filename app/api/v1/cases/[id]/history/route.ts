import { historyQuerySchema, historySchema } from "@/lib/domain/regressions/trends";
import { route } from "@/lib/http/route";
import { caseHistory } from "@/lib/services/regressions/history";

export const GET = route(
  {
    summary: "One case's history of one metric, judged",
    role: "read",
    query: historyQuerySchema,
    response: historySchema,
  },
  ({ param, query }) => caseHistory(param("id"), query),
);
