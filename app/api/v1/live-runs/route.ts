import { listOf } from "@/lib/domain/api/queries";
import { liveQuerySchema, liveRunSchema } from "@/lib/domain/live/live-run";
import { route } from "@/lib/http/route";
import { listLiveRuns } from "@/lib/services/live/live-runs";

export const GET = route(
  {
    summary: "List the tests that are followed, and those that were",
    role: "read",
    skipsSummaries: () => true,
    query: liveQuerySchema,
    response: listOf(liveRunSchema),
  },
  ({ query, origin }) => listLiveRuns(query, origin),
);
