import { trendsQuerySchema, trendsSchema } from "@/lib/domain/regressions/trends";
import { route } from "@/lib/http/route";
import { listTrends } from "@/lib/services/regressions/trends";

export const GET = route(
  {
    summary: "The recent history of each case, worst first",
    role: "read",
    query: trendsQuerySchema,
    response: trendsSchema,
  },
  ({ query }) => listTrends(query),
);
