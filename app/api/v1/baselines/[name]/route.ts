import { baselineSchema } from "@/lib/domain/release/baselines";
import { revisionQuerySchema } from "@/lib/domain/release/plans";
import { route } from "@/lib/http/route";
import { getBaseline } from "@/lib/services/release/baselines";

export const GET = route(
  {
    summary: "A baseline, with the runs that it left out",
    role: "read",
    query: revisionQuerySchema,
    response: baselineSchema,
  },
  ({ param, query }) => getBaseline(param("name"), query.revision),
);
