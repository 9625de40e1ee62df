import { flakyCaseSchema } from "@/lib/domain/failures";
import { listOf, pageQuery, runFilterSchema } from "@/lib/domain/queries";
import { route } from "@/lib/http/route";
import { listFlakyCases } from "@/lib/services/failures";

export const GET = route(
  {
    summary: "Cases that both passed and failed on one build",
    role: "read",
    query: runFilterSchema.extend(pageQuery.shape),
    response: listOf(flakyCaseSchema),
  },
  ({ query }) => listFlakyCases(query),
);
