import { trendsQuerySchema, trendsSchema } from "@/lib/domain/trends";
import { route } from "@/lib/http/route";
import { listTrends } from "@/lib/services/history/trends";

export const GET = route(
  {
    summary: "The recent history of each case, worst first",
    role: "read",
    query: trendsQuerySchema,
    response: trendsSchema,
  },
  ({ query }) => listTrends(query),
);
