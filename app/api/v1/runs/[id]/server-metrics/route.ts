import { z } from "zod";
import { serverMetricsSchema } from "@/lib/domain/server-metrics/server-metrics";
import { route } from "@/lib/http/route";
import { getServerMetrics } from "@/lib/services/server-metrics/server-metrics";

export const GET = route(
  {
    summary: "Get a run's server metrics, by worker",
    role: "read",
    skipsSummaries: () => true,
    response: z.object({ serverMetrics: serverMetricsSchema.nullable() }),
  },
  ({ param }) => getServerMetrics(param("id")),
);
