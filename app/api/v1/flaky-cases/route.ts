import { listOf, pageQuery } from "@/lib/domain/api/queries";
import { flakyCaseSchema } from "@/lib/domain/failures/failures";
import { runFilterSchema } from "@/lib/domain/runs/filters";
import { route } from "@/lib/http/route";
import { listFlakyCases } from "@/lib/services/failures/failures";

export const GET = route(
  {
    summary: "Cases that both passed and failed on one build",
    role: "read",
    query: runFilterSchema.extend(pageQuery.shape),
    response: listOf(flakyCaseSchema),
  },
  ({ query }) => listFlakyCases(query),
);
