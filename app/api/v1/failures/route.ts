import { listOf, pageQuery } from "@/lib/domain/api/queries";
import { failureSchema } from "@/lib/domain/failures/failures";
import { runFilterSchema } from "@/lib/domain/runs/filters";
import { route } from "@/lib/http/route";
import { listFailures } from "@/lib/services/failures/failures";

export const GET = route(
  {
    summary: "Log findings grouped by signature",
    role: "read",
    query: runFilterSchema.extend(pageQuery.shape),
    response: listOf(failureSchema),
  },
  ({ query }) => listFailures(query),
);
