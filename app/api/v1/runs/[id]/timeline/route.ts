import { z } from "zod";
import { timelineSchema } from "@/lib/domain/runs/timeline";
import { route } from "@/lib/http/route";
import { getTimeline } from "@/lib/services/runs/runs";

export const GET = route(
  {
    summary: "Get a run's timeline",
    role: "read",
    skipsSummaries: () => true,
    response: z.object({ timeline: timelineSchema.nullable() }),
  },
  ({ param }) => getTimeline(param("id")),
);
