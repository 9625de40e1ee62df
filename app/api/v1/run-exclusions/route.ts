import { bulkExclusionSchema, changedRunsSchema } from "@/lib/domain/runs/selection";
import { route } from "@/lib/http/route";
import { excludeRuns } from "@/lib/services/runs/edit";

export const POST = route(
  {
    summary: "Exclude many runs, or let them count again: all or none",
    role: "review",
    body: bulkExclusionSchema,
    response: changedRunsSchema,
  },
  ({ body, user }) => excludeRuns(body.ids, body.reason, user),
);
