import { runFilterSchema } from "@/lib/domain/runs/filters";
import { runIdsSchema } from "@/lib/domain/runs/selection";
import { refuseIdleFilters } from "@/lib/http/params";
import { route } from "@/lib/http/route";
import { selectRuns } from "@/lib/services/runs/selection";

export const GET = route(
  {
    summary: "The ids of all the runs that match, to edit, exclude or delete them",
    role: "read",
    query: runFilterSchema,
    response: runIdsSchema,
  },
  async ({ query, request }) => {
    refuseIdleFilters(request);
    return { ids: await selectRuns(query) };
  },
);
