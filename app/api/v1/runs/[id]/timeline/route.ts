import { z } from "zod";
import { timelineSchema } from "@/lib/domain/timeline";
import { route } from "@/lib/http/route";
import { getTimeline } from "@/lib/services/runs";

export const GET = route(
  { summary: "Get a run's timeline", role: "read", response: z.object({ timeline: timelineSchema.nullable() }) },
  ({ param }) => getTimeline(param("id")),
);
