import { route } from "@/lib/http/route";
import { metrics, scrape } from "@/lib/services/metrics";

export const GET = route(
  {
    summary: "This server's metrics, for Prometheus. Also at /metrics",
    role: "read",
    skipsSummaries: () => true,
    produces: ["text/plain"],
  },
  async () => new Response(await scrape(), { headers: { "content-type": metrics.registry.contentType } }),
);
