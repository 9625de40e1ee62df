import { failureSchema } from "@/lib/domain/failures";
import { listOf, pageQuery, runFilterSchema } from "@/lib/domain/queries";
import { route } from "@/lib/http/route";
import { listFailures } from "@/lib/services/failures";

export const GET = route(
  {
    summary: "Log findings grouped by signature",
    role: "read",
    query: runFilterSchema.extend(pageQuery.shape),
    response: listOf(failureSchema),
  },
  ({ query }) => listFailures(query),
);
