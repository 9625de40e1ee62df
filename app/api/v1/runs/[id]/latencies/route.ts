import { runLatenciesSchema } from "@/lib/domain/latencies/latencies";
import { route } from "@/lib/http/route";
import { getLatencies } from "@/lib/services/latencies/latencies";

export const GET = route(
  {
    summary: "Get a run's latency distributions, and a sample of its requests",
    role: "read",
    skipsSummaries: () => true,
    response: runLatenciesSchema,
  },
  ({ param }) => getLatencies(param("id")),
);
