import { performanceQuerySchema, performanceSchema } from "@/lib/domain/performance/performance";
import { route } from "@/lib/http/route";
import { performanceView } from "@/lib/services/performance/performance";

export const GET = route(
  {
    summary: "One workload against concurrency and over time",
    role: "read",
    query: performanceQuerySchema,
    response: performanceSchema,
  },
  ({ query }) => performanceView(query),
);
